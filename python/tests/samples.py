"""Inputs that several tests share, and the command line to compare with."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

ORDERS = """tree:
  orders:
    "@shop": shop
    order:
      $loop: orders
      "@id": id integer
      day: day date
      note: note
      line:
        $loop: lines
        sku: sku
        price: price decimal(2)
xml: {indent: 0, declaration: false}
"""


def orders_xml(count: int, first: int = 1) -> bytes:
    """Order N has N % 3 lines, and a note if N is even."""

    def order(number: int) -> str:
        note = f"<note>café &amp; {number}</note>" if number % 2 == 0 else ""
        lines = "".join(f"<line><sku>S{number}-{n}</sku><price>{n}.50</price></line>" for n in range(number % 3))
        return f'<order id="{number}"><day>2027-01-{number % 28 + 1:02}</day>{note}{lines}</order>'

    return f'<orders shop="north">{"".join(map(order, range(first, first + count)))}</orders>\n'.encode()


def values_mapping(type_name: str) -> str:
    return f"tree:\n  r/v:\n    $loop: t\n    '@x': x {type_name}\nxml: {{indent: 0, declaration: false}}\n"


def values_xml(*values: str | None) -> bytes:
    return ("<r>" + "".join("<v/>" if value is None else f'<v x="{value}"/>' for value in values) + "</r>\n").encode()


def shell(line: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True)


def run(line: str) -> str:
    done = shell(line)
    assert done.returncode == 0, done.stderr
    return done.stdout


def examples(page: str, language: str) -> list[str]:
    """The fenced blocks of a page of the manual."""
    return re.findall(f"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
