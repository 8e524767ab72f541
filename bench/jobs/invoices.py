"""The mappings for EN 16931, and the assertions of XSD 1.1."""

from harness import ROOT, Bench, Command, job
from jobs.validate import ORDERS_SCHEMA, write_orders

KIT = ROOT / "mappings" / "en16931"


@job
def kit(bench: Bench) -> None:
    """Invoices of ten lines each: from an export to UBL, from that to CII, and from both to tables."""
    count = int(10_000 * bench.scale)
    bench.shell("mkdir export")
    invoices = (f"R{number},2027-01-04,EUR,Tin Works,DE123456789,DE,Buyer {number},FR\n" for number in range(count))
    lines = (
        f"R{line // 10},Item {line},{1 + line % 9},{line % 997}.25,{(7, 19)[line % 2]}\n" for line in range(10 * count)
    )
    parties = "seller_name,seller_vat_id,seller_country,buyer_name,buyer_country"
    bench.write("export/invoices.csv", f"number,issue_date,currency,{parties}\n" + "".join(invoices))
    bench.write("export/lines.csv", "number,item_name,quantity,price,vat_rate\n" + "".join(lines))
    for syntax in ("ubl", "cii"):
        bench.shell(f"xmlmap build export/ -m '{KIT}/{syntax}.yaml' -o '{syntax}/{{number}}.xml'")
    convert = f"--from '{KIT}/ubl.yaml' --to '{KIT}/cii.yaml' -o 'out/{{number}}.xml'"
    commands = {
        "Build UBL from an export": f"xmlmap build export/ -m '{KIT}/ubl.yaml' -o 'out/{{number}}.xml'",
        "Convert UBL to CII": f"xmlmap convert ubl/ {convert}",
        "Flatten UBL": f"xmlmap flatten ubl/ -m '{KIT}/ubl.yaml' -o out/",
        "Flatten CII": f"xmlmap flatten cii/ -m '{KIT}/cii.yaml' -o out/",
        "Only parse the UBL, with `xmllint --noout`": "find ubl -name '*.xml' -exec xmllint --noout {} +",
    }
    times = bench.seconds(*map(Command, commands.values()))
    rows = [[title, f"{count / seconds:,.0f}"] for title, seconds in zip(commands, times)]
    bench.table(["EN 16931", "Invoices a second"], rows)


@job
def assertions(bench: Bench) -> None:
    """One assertion on each line, and one on each order that reads its lines. xmllint checks the schema without them."""
    write_orders(bench)
    end_of_line = "</xs:sequence></xs:complexType></xs:element>\n</xs:sequence>\n"
    end_of_order = "</xs:complexType></xs:element>\n</xs:sequence></xs:complexType>\n<xs:key"
    schema = ORDERS_SCHEMA.replace(end_of_line, end_of_line.replace("><", '><xs:assert test="qty * price gt 0"/><', 1))
    schema = schema.replace(end_of_order, '<xs:assert test="sum(line/qty) ge count(line)"/>' + end_of_order)
    assert schema.count("<xs:assert") == 2
    bench.write("asserting.xsd", schema)
    ours, without, theirs = bench.seconds(
        Command("xmlmap validate in.xml --schema asserting.xsd"),
        Command("xmlmap validate in.xml --schema orders.xsd"),
        Command("xmllint --stream --noout --schema orders.xsd in.xml"),
    )
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s; {ours / without:.1f} times as long as without"
    bench.at_least(
        "Validate orders with assertions, against `xmllint --stream --schema` without", theirs / ours, 2, detail=detail
    )
