"""Files with a repair in every record, against `xmllint --stream` on their clean twins; and sound files."""

import random

from documents import KINDS, ORDERS
from harness import Bench, Command, job

FLATTEN = "xmlmap flatten in.xml -m m.yaml -o out/"

# What follows <customer> in the damaged file and in its twin, and the level that mends it.
FAULTS = {
    "an HTML entity": ("&eacute;", "é", "safe"),
    "a surrogate pair": ("&#55357;&#56397;", "👍", "safe"),
    "a control character": ("\x0b", "", "all"),
    "a bare ampersand": ("& ", "&amp; ", "all"),
    "an undeclared prefix": ("<g:x/>", "<g:x xmlns:g='urn:undeclared:g'/>", "all"),
}


def compare(bench: Bench, what: str, level: str, twin_mapping: str = "m.yaml") -> None:
    flatten = f"{FLATTEN} --repair {level}"
    bench.shell(f"{flatten} && xmlmap flatten twin.xml -m {twin_mapping} -o twin/ --repair none && diff -r out twin")
    ours, theirs = bench.seconds(Command(flatten), Command("xmllint --stream --noout twin.xml"))
    bench.at_least(f"Flatten with {what}, against `xmllint --stream` on the clean twin", theirs / ours, 3)


@job
def in_every_record(bench: Bench) -> None:
    ORDERS.write(bench, megabytes=100)
    sound = (bench.folder / "in.xml").read_text(encoding="utf-8")
    for what, (damaged, clean, level) in FAULTS.items():
        bench.write("in.xml", sound.replace("<customer>", "<customer>" + damaged))
        bench.write("twin.xml", sound.replace("<customer>", "<customer>" + clean))
        compare(bench, f"{what} in every record", level)


@job
def a_document_for_each_record(bench: Bench) -> None:
    bench.generate("in.xml", 100, ORDERS.records(random.Random(1)))
    bench.write("m.yaml", ORDERS.mapping.replace("orders/order:", "order:"))
    bench.write("twin.yaml", ORDERS.mapping)
    bench.shell("(echo '<orders>'; cat in.xml; echo '</orders>') > twin.xml")
    compare(bench, "each record a document of its own", "safe", "twin.yaml")


@job
def sound_files(bench: Bench) -> None:
    for kind in KINDS:
        kind.write(bench)
        safe, none = bench.seconds(Command(FLATTEN), Command(f"{FLATTEN} --repair none"))
        bench.at_most(f"Flatten {kind.title}, against `--repair none`", safe / none, 1.03)
