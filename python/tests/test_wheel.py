"""What the wheel installs beside the package. Its program is built on newer libraries than Debian's."""

import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import jsonschema
import pytest
import yaml
from samples import ROOT, examples, run, shell

SHARE = Path(sys.prefix) / "share" / "xmlmap"
EXAMPLES = sorted((ROOT / "mappings").glob("*.yaml"))


@pytest.fixture(scope="module")
def schema() -> jsonschema.Draft7Validator:
    definition = json.loads((SHARE / "mapping.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(definition)
    return jsonschema.Draft7Validator(definition)


def as_json(text: str) -> object:
    return json.loads(json.dumps(yaml.safe_load(text), default=str))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_fits_the_json_schema_and_gives_its_files(
    example: Path, schema: jsonschema.Draft7Validator
) -> None:
    schema.validate(as_json(example.read_text()))
    Path("mappings").symlink_to(SHARE / "mappings")
    for command in re.findall(r"^#   (.*)", re.split(r"^[^#]", example.read_text(), flags=re.M)[0], re.M):
        done = shell(command)
        assert done.returncode in (0, 3), done.stderr
    run(f"diff -r out mappings/{example.stem}/expected >&2")


@pytest.mark.parametrize(
    "mapping",
    [
        "tables: {}",
        "{tree: {}, table: {}}",
        "tree: {a: {b: {$lop: t}}}",
        "tree: {a: {$many: all}}",
        "tree: {a: {$choice t: {$lop: t}}}",
        "{tree: {}, xml: {indent: wide}}",
        "{tree: {}, tables: {t: {columns: [{name: a, wide: 3}]}}}",
        "{tree: {}, tables: {t: {flatten: {join: [{match: some}]}}}}",
    ],
)
def test_the_json_schema_refuses_wrong_keys_and_values(mapping: str, schema: jsonschema.Draft7Validator) -> None:
    assert not schema.is_valid(as_json(mapping))


def test_the_studio_serves_its_page() -> None:
    with subprocess.Popen(["xmlmap", "studio", "--no-open"], stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert studio.stdout
            address = studio.stdout.readline().strip()
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + "main.js") as script:
                assert b"No tree yet" in script.read()
        finally:
            studio.terminate()


def test_the_python_page_runs() -> None:
    Path("mappings").symlink_to(SHARE / "mappings")
    blocks = [block for block in examples("python.md", "python") if "spark" not in block]
    assert blocks
    exec("\n".join(blocks), {})
