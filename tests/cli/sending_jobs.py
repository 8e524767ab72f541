"""Runs each sending example of mappings/ on a seeded export, and checks the result with plain Python.

Usage: sending_jobs.py ROWS    in an empty folder, with xmlmap on the PATH.
"""

import random
import subprocess
import sys
import xml.etree.ElementTree as ET
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

MAPPINGS = Path(__file__).resolve().parents[2] / "mappings"
ROWS = int(sys.argv[1])
seeded = random.Random(1)


def money(most=50_000):
    return Decimal(seeded.randint(1, most)).scaleb(-2)


def cents(value):
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


def export(name, header, rows):
    """With semicolons and decimal commas."""
    lines = [";".join(str(v).replace(".", ",") if isinstance(v, Decimal) else str(v) for v in row) for row in rows]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join([header, *lines, ""]), encoding="utf-8")


def xmlmap(command):
    subprocess.run(["xmlmap", *(word.replace("MAPPINGS", str(MAPPINGS)) for word in command.split()), "-q"], check=True)


def find(element, path):
    return element.findall("/".join(step and "{*}" + step for step in path.split("/")))


def numbers(element, path):
    return [Decimal(found.text) for found in find(element, path)]


def invoices():
    count = ROWS // 10
    rates = (0, 7, 19)
    lines = [(n % count, "Tin", seeded.randint(1, 9), money() / 10, seeded.choice(rates)) for n in range(ROWS)]
    charges = [(n, "Freight", money(), seeded.choice(rates)) for n in range(0, count, 3)]
    heads = [(n, "04.01.2027", "03.02.2027", "Oak Yard", "DE", "EUR") for n in range(count)]
    export("i/invoices.csv", "Rechnung;Datum;Fällig;Kunde;Land;Währung", heads)
    export("i/lines.csv", "Rechnung;Artikel;Menge;Preis;MwSt", lines)
    export("i/charges.csv", "Rechnung;Grund;Betrag;MwSt", charges)
    xmlmap("build i/ -m MAPPINGS/vat-invoices.yaml -o invoices/{number}.xml")
    taxable = [Counter() for _ in heads]
    for number, _, quantity, price, rate in lines:
        taxable[number][rate] += cents(quantity * price)
    for number, _, amount, rate in charges:
        taxable[number][rate] += amount
    for number, by_rate in enumerate(taxable):
        root = ET.parse(f"invoices/{number}.xml").getroot()
        taxes = [cents(amount * rate / 100) for rate, amount in by_rate.items()]
        assert sorted(numbers(root, "TaxTotal/TaxSubtotal/TaxAmount")) == sorted(taxes)
        assert numbers(root, "LegalMonetaryTotal/PayableAmount") == [sum(by_rate.values()) + sum(taxes)]


def ledger():
    postings = []
    for voucher in range(ROWS // 2):
        amount = money()
        postings += [(voucher, "04.01.2027", seeded.randrange(20), "Tins", side * amount) for side in (1, -1)]
    seeded.shuffle(postings)
    export("l/accounts.csv", "Konto;Navn;Inngående saldo", [(n, "Bank", Decimal(n)) for n in range(21)])
    export("l/postings.csv", "Bilag;Dato;Konto;Tekst;Beløp", postings)
    xmlmap("build l/ -m MAPPINGS/ledger.yaml -o ledger.xml")
    root = ET.parse("ledger.xml").getroot()
    closing = [n + sum(row[4] for row in postings if row[2] == n) for n in range(21)]
    assert numbers(root, "MasterFiles//ClosingBalance") == closing
    entries = find(root, "GeneralLedgerEntries")[0]
    assert numbers(entries, "Journal//RecordID") == list(range(1, len(postings) + 1))
    assert numbers(entries, "TotalDebit") == numbers(entries, "TotalCredit") == [sum(abs(r[4]) for r in postings) / 2]
    for voucher in find(entries, "Journal/Transaction"):
        assert numbers(voucher, "Line/DebitAmount/Amount") == numbers(voucher, "Line/CreditAmount/Amount") != []


def direct_debit():
    days = ("15.01.2027", "01.02.2027")
    rows = [("Mühle", "DE02 1005 0000 0054 5404 02", n, "12.03.2025", money(), days[n % 2], "") for n in range(ROWS)]
    export("members.csv", "Mitglied;IBAN;Mandat;Unterschrieben;Beitrag;Fällig;Zweck", rows)
    xmlmap("build members.csv -m MAPPINGS/direct-debit.yaml --split debits=1000 --set run=A -o debits/{n}.xml")
    files = [ET.parse(path).getroot()[0] for path in Path("debits").iterdir()]
    assert len({find(file, "GrpHdr/MsgId")[0].text for file in files}) == len(files) == -(-ROWS // 1000)
    for file in files:
        for head, body in [(file[0], file)] + [(batch, batch) for batch in find(file, "PmtInf")]:
            amounts = [Decimal(amount.text) for amount in body.iterfind(".//{*}InstdAmt")]
            assert numbers(head, "NbOfTxs") + numbers(head, "CtrlSum") == [len(amounts), sum(amounts)]
            assert len(amounts) <= 1000
    assert sum(numbers(file, "GrpHdr/CtrlSum")[0] for file in files) == sum(row[4] for row in rows)


def product_feed():
    rows = [(f"{n:05}", "Tin", money(), n % 3, "Tins, Lids", "a", *(seeded.choice(["", "b"]) for _ in "123")) for n in range(ROWS)]
    export("products.csv", "Artikelnummer;Bezeichnung;Preis;Bestand;Kategorien;Titelbild;Bild 1;Bild 2;Bild 3", rows)
    xmlmap("build products.csv -m MAPPINGS/product-feed.yaml -o feed.xml")
    for row, item in zip(rows, find(ET.parse("feed.xml").getroot(), "channel/item"), strict=True):
        texts = [[found.text for found in find(item, name)] for name in ("id", "price", "product_type")]
        assert texts == [[row[0]], [f"{row[2]} EUR"], ["Tins", "Lids"]]
        assert len(find(item, "additional_image_link")) == row.count("b")


def payroll():
    rows = [(f"E-{n}", "Café Manager", seeded.choice(["021000021", "911401536"]), n, money()) for n in range(ROWS)]
    export("pay.csv", "ID;Name;Routing;Account;Amount", rows)
    xmlmap("convert pay.csv --to MAPPINGS/payroll.yaml --set pay_day=2027-01-08 -o payroll.ach")
    lines = Path("payroll.ach").read_text(encoding="ascii").splitlines()
    assert {len(line) for line in lines} == {94} and len(lines) % 10 == 0
    assert [int(line[29:39]) for line in lines if line[0] == "6"] == [row[4] * 100 for row in rows]
    totals = f"{sum(int(row[2][:8]) for row in rows) % 10**10:010}{0:012}{int(sum(row[4] for row in rows) * 100):012}"
    assert lines[ROWS + 2][:44] == f"8220{ROWS:06}{totals}"
    assert lines[ROWS + 3][:55] == f"9000001{len(lines) // 10:06}{ROWS:08}{totals}"
    xmlmap("build payroll.ach -m MAPPINGS/nacha.yaml -o payroll.xml")


def statement():
    root = ET.parse(MAPPINGS / "statement/january.xml").getroot()
    first = find(root, "BkToCstmrStmt/Stmt")[0]
    first.extend(find(first, "Ntry") * (ROWS // 2))
    root[0].append(first)
    ET.ElementTree(root).write("camt.xml")
    xmlmap("flatten camt.xml -m MAPPINGS/camt-to-bai2.yaml -o statement.bai")
    records = [line.rstrip("/").split(",") for line in Path("statement.bai").read_text(encoding="utf-8").splitlines()]
    entries = [amount * 100 for amount in numbers(root, "BkToCstmrStmt/Stmt/Ntry/Amt")]
    assert [int(record[2]) for record in records if record[0] == "16"] == entries
    balances = sum(int(record[4]) + int(record[8]) for record in records if record[0] == "03")
    assert records[-1] == ["99", str(int(sum(entries)) + balances), "1", str(len(records))]
    xmlmap("build statement.bai -m MAPPINGS/bai2.yaml -o statement.xml")


for job in (invoices, ledger, direct_debit, product_feed, payroll, statement):
    job()
    print(job.__name__, "agrees")
