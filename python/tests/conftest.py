from pathlib import Path

import pytest
from samples import ORDERS, orders_xml


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs in a folder of its own, with orders.yaml and orders.xml."""
    monkeypatch.chdir(tmp_path)
    Path("orders.yaml").write_text(ORDERS)
    Path("orders.xml").write_bytes(orders_xml(3))
