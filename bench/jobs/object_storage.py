"""Objects in a MinIO on loopback, against curl moving the same bytes."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from documents import ORDERS
from harness import ROOT, Bench, Command, job

CURL = (
    'curl -q -sS --fail --aws-sigv4 aws:amz:us-east-1:s3 --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY"'
    " -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD'"
)
BUCKET = '"$AWS_ENDPOINT_URL"/tests'


@contextmanager
def store() -> Iterator[str]:
    """The start of a bash line that points xmlmap and curl at the store, and at none of the user's settings."""
    tell = 'echo "$XMLMAP_TEST_S3" "$XMLMAP_TEST_S3_SECRET"; cat'
    command = [str(ROOT / "scripts" / "with-servers"), "--store", "bash", "-c", tell]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        endpoint, secret = process.stdout.readline().split()
        yield (
            f"unset ${{!AWS_@}}; export AWS_ENDPOINT_URL={endpoint} AWS_ACCESS_KEY_ID=xmlmap-tests"
            f" AWS_SECRET_ACCESS_KEY={secret} AWS_CONFIG_FILE=none AWS_SHARED_CREDENTIALS_FILE=none no_proxy='*';"
        )


@job
def flatten(bench: Bench) -> None:
    ORDERS.write(bench, 500)
    with store() as settings:
        bench.shell(f"{settings} {CURL} -T in.xml {BUCKET}/in.xml")
        fetch, local, ours = bench.seconds(
            Command(f"{settings} {CURL} -o out/in.xml {BUCKET}/in.xml"),
            Command("xmlmap flatten in.xml -m m.yaml -o out/"),
            Command(f"{settings} xmlmap flatten s3://tests/in.xml -m m.yaml -o out/"),
        )
    bench.shell("xmlmap flatten in.xml -m m.yaml -o local/ && diff -r local out")
    size = bench.megabytes("in.xml")
    detail = f"{size / ours:,.0f} MB/s; curl {size / fetch:,.0f}, local {size / local:,.0f}"
    title = "Flatten from the store, against the slower of `curl` and a local flatten"
    bench.at_most(title, ours / max(fetch, local), 1.3, detail=detail)


@job
def small_objects(bench: Bench) -> None:
    count = max(int(2000 * bench.scale), 1)
    ORDERS.write(bench, 0.005 / bench.scale)
    with store() as settings:
        names = f"{BUCKET}/in/[0001-{count:04}].xml"
        bench.shell(f"{settings} {CURL} -T in.xml {names}")
        fetch, ours = bench.seconds(
            Command(f"{settings} {CURL} {names} >out/all"),
            Command(f"{settings} xmlmap flatten s3://tests/in/ -m m.yaml -o out/"),
        )
    detail = f"{count / ours:,.0f} objects/s; curl {count / fetch:,.0f}"
    bench.at_most("Flatten a prefix of small objects, against `curl` fetching them", ours / fetch, 1.3, detail=detail)
