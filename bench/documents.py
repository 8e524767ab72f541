"""Seeded XML documents of the kinds that people flatten, each with its mapping."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from xml.sax.saxutils import escape

from harness import Bench

WORDS = (
    "oak elm ash birch cedar river stone field north south market bridge harbour garden winter summer copper "
    "silver linen amber salt rye the of and in to a with for on café Zürich"
).split()


def words(rng: random.Random, count: int) -> str:
    return " ".join(rng.choices(WORDS, k=count))


def day(rng: random.Random) -> str:
    return f"20{rng.randint(10, 26)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"


def varied(rng: random.Random, make: Callable[[], str], count: int = 20_000) -> Iterator[str]:
    """An endless random pick among many made pieces, which is much faster than making each."""
    pieces = [make() for _ in range(count)]
    while True:
        yield from rng.choices(pieces, k=count)


def orders(rng: random.Random) -> Iterator[str]:
    def line() -> str:
        return (
            f"    <line>\n      <sku>{rng.choice(WORDS[:20]).upper()}-{rng.randint(1, 99999)}</sku>\n"
            f"      <qty>{rng.randint(1, 200)}</qty>\n      <price>{rng.randint(1, 99999) / 100:.2f}</price>\n    </line>\n"
        )

    def body() -> str:
        note = f"    <note>{words(rng, 2)} &amp; {words(rng, 1)}, {words(rng, 2)}</note>\n" if rng.random() < 0.2 else ""
        lines = "".join(line() for _ in range(rng.randint(1, 6)))
        return f"    <customer>{words(rng, 2)}</customer>\n    <day>{day(rng)}</day>\n{note}{lines}"

    for number, text in enumerate(varied(rng, body), 1):
        yield f'  <order id="{number}">\n{text}  </order>\n'


def entries(rng: random.Random) -> Iterator[str]:
    def body() -> str:
        return (
            f'<t:Amt Ccy="{rng.choice(["EUR", "NOK", "CHF"])}">{rng.randint(1, 9999999) / 100:.2f}</t:Amt>'
            f"<t:CdtDbtInd>{rng.choice(['CRDT', 'DBIT'])}</t:CdtDbtInd><t:Sts>BOOK</t:Sts>"
            f"<t:BookgDt><t:Dt>{day(rng)}</t:Dt></t:BookgDt><t:NtryDtls><t:TxDtls>"
            f"<t:RltdPties><t:Dbtr><t:Nm>{words(rng, 2)}</t:Nm></t:Dbtr></t:RltdPties>"
            + (f"<t:RmtInf><t:Ustrd>{words(rng, rng.randint(1, 6))}</t:Ustrd></t:RmtInf>" if rng.random() < 0.7 else "")
            + "</t:TxDtls></t:NtryDtls>"
        )

    for number, text in enumerate(varied(rng, body), 1):
        yield f"<t:Ntry><t:NtryRef>R{number}</t:NtryRef>{text}</t:Ntry>"


def posts(rng: random.Random) -> Iterator[str]:
    def paragraph() -> str:
        link = f' <a href="/q/{rng.randint(1, 99999)}">{words(rng, 2)}</a>' if rng.random() < 0.4 else ""
        return f"<p>{words(rng, rng.randint(4, 25))}, {words(rng, rng.randint(2, 12))}{link}.</p>\n"

    def attributes() -> str:
        body = escape("".join(paragraph() for _ in range(rng.randint(1, 5))), {'"': "&quot;", "\n": "&#xA;"})
        title = f' Title="{words(rng, 6)}"' if rng.random() < 0.4 else ""
        return (
            f'Kind="{rng.randint(1, 2)}" Created="{day(rng)}T10:{rng.randint(10, 59)}:00.120" '
            f'Score="{rng.randint(-3, 500)}" Body="{body}" Owner="{rng.randint(1, 999999)}"{title} '
            f'Comments="{rng.randint(0, 12)}"'
        )

    for number, text in enumerate(varied(rng, attributes), 1):
        yield f'  <row Id="{number}" {text} />\n'


def pages(rng: random.Random) -> Iterator[str]:
    def paragraph() -> str:
        source = f' <ref name="{words(rng, 1)}">{words(rng, 4)}</ref>' if rng.random() < 0.3 else ""
        return escape(f"{words(rng, rng.randint(20, 90))}, [[{words(rng, 2)}]] {words(rng, 20)}.{source}\n\n")

    paragraphs = varied(rng, paragraph, 5_000)
    for number in itertools.count(1):
        text = "".join(itertools.islice(paragraphs, rng.randint(2, 60)))
        yield (
            f"  <page>\n    <title>{words(rng, 3)}</title>\n    <id>{number}</id>\n"
            f"    <revision>\n      <text>{text}</text>\n    </revision>\n  </page>\n"
        )


@dataclass(frozen=True)
class Kind:
    title: str
    target: float
    head: str
    records: Callable[[random.Random], Iterator[str]]
    tail: str
    mapping: str
    quickxml: dict[str, str]  # for each table, the baseline's arguments

    def write(self, bench: Bench, megabytes: float = 200, frame: bool = True) -> None:
        """Writes in.xml and m.yaml. Without `frame`, in.xml holds only the records."""
        head, tail = (self.head, self.tail) if frame else ("", "")
        bench.generate("in.xml", megabytes, self.records(random.Random(1)), head, tail)
        bench.write("m.yaml", self.mapping)


DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

ORDERS = Kind(
    "short indented elements to two linked tables",
    5,
    DECLARATION + "<orders>\n",
    orders,
    "</orders>\n",
    """tree:
  orders/order:
    $loop: orders
    $key: id
    "@id": id
    customer: customer
    day: day
    note: note
    line:
      $loop: lines
      sku: sku
      qty: qty
      price: price
""",
    {
        "orders": "orders/order @id,customer,day,note",
        "lines": "orders/order/line /orders/order/@id,sku,qty,price",
    },
)
TYPED_ORDERS = (
    ORDERS.mapping.replace('"@id": id', '"@id": id integer')
    .replace(": day", ": day date")
    .replace(": qty", ": qty integer")
    .replace(": price", ": price decimal")
)

DEEP = Kind(
    "compact, prefixed records in one huge parent",
    5,
    DECLARATION + '<t:Document xmlns:t="urn:example:statement"><t:Report><t:Stmt><t:Id>ST-1</t:Id>',
    entries,
    "</t:Stmt></t:Report></t:Document>\n",
    """namespaces: {default: "urn:example:statement"}
tree:
  Document/Report/Stmt:
    $group: true
    Id: statement
    Ntry:
      $loop: entries
      NtryRef: reference
      Amt: {$column: amount, "@Ccy": currency}
      CdtDbtInd: side
      BookgDt/Dt: day
      NtryDtls/TxDtls: {RltdPties/Dbtr/Nm: debtor, RmtInf/Ustrd: purpose}
""",
    {
        "entries": "Document/Report/Stmt/Ntry /Document/Report/Stmt/Id,NtryRef,Amt,Amt/@Ccy,CdtDbtInd,BookgDt/Dt,"
        "NtryDtls/TxDtls/RltdPties/Dbtr/Nm,NtryDtls/TxDtls/RmtInf/Ustrd"
    },
)

POST_ATTRIBUTES = ("Id", "Kind", "Created", "Score", "Body", "Owner", "Title", "Comments")
POSTS = Kind(
    "attribute-only rows with escaped markup",
    3.5,
    DECLARATION + "<posts>\n",
    posts,
    "</posts>\n",
    "tree:\n  posts/row:\n    $loop: posts\n" + "".join(f'    "@{name}": {name.lower()}\n' for name in POST_ATTRIBUTES),
    {"posts": "posts/row " + ",".join(f"@{name}" for name in POST_ATTRIBUTES)},
)

PAGES = Kind(
    "long text nodes",
    1.7,
    DECLARATION + "<wiki>\n",
    pages,
    "</wiki>\n",
    "tree:\n  wiki/page: {$loop: pages, title: title, id: id, revision/text: text}\n",
    {"pages": "wiki/page title,id,revision/text"},
)

KINDS = (ORDERS, DEEP, POSTS, PAGES)
