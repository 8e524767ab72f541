import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from object_store import Bucket
from samples import ORDERS, orders_xml


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs in a folder of its own, with orders.yaml and orders.xml."""
    monkeypatch.chdir(tmp_path)
    Path("orders.yaml").write_text(ORDERS)
    Path("orders.xml").write_bytes(orders_xml(3))


@pytest.fixture(scope="session")
def store_settings(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """xmlmap, pyarrow and Spark's processes know the store of scripts/with-servers, and nothing of the user's own."""
    settings = {
        "AWS_ENDPOINT_URL": os.environ.get("XMLMAP_TEST_S3", "http://127.0.0.1:0"),
        "AWS_ACCESS_KEY_ID": "xmlmap-tests",
        "AWS_SECRET_ACCESS_KEY": os.environ.get("XMLMAP_TEST_S3_SECRET", "made-up"),
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path_factory.getbasetemp() / "config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path_factory.getbasetemp() / "credentials"),
        "no_proxy": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in settings.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def bucket(store_settings: None) -> Bucket:
    if "XMLMAP_TEST_S3" not in os.environ:
        pytest.skip("there is no object store: run the tests under scripts/with-servers --store")
    return Bucket()
