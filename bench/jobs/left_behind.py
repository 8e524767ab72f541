"""What it costs to name the data that a mapping leaves behind, against a mapping that ignores it."""

from documents import DEEP, ORDERS, POSTS
from harness import Bench, Command, job

# Each mapping takes little, so that most of the document is left behind.
SPARSE = (
    ("elements", ORDERS, "tree:\n  orders/order: {$loop: orders, customer: customer, line: {$loop: lines, sku: sku}}\n"),
    (
        "branches",
        DEEP,
        "namespaces: ignore\ntree:\n  Document/Report/Stmt/Ntry: {$loop: entries, NtryRef: reference, Amt: amount}\n",
    ),
    ("attributes", POSTS, 'tree:\n  posts/row: {$loop: posts, "@Id": id, "@Score": score}\n'),
    ("texts on the way to a `//name`", ORDERS, "tree:\n  //line: {$loop: lines, sku: sku, qty: qty, price: price}\n"),
)


@job
def counting(bench: Bench) -> None:
    for what, kind, mapping in SPARSE:
        kind.write(bench)
        bench.write("named.yaml", mapping)
        bench.write("ignored.yaml", mapping + "  $ignore: true\n")
        lines = [f"xmlmap flatten in.xml -m {name}.yaml -o out/" for name in ("named", "ignored")]
        bench.shell(f"{lines[0]} 2>&1 | grep -c 'left behind' && ! {lines[1]} 2>&1 | grep 'left behind'")
        named, ignored = bench.seconds(*map(Command, lines))
        bench.at_most(f"Flatten that counts {what} left behind, against ignoring them", named / ignored, 1.05)


@job
def endless_names(bench: Bench) -> None:
    bench.generate("in.xml", 50, (f"<r><a>1</a><n{number}/></r>" for number in range(10**9)), "<d>", "</d>")
    bench.write("m.yaml", "tree: {d/r: {$loop: r, a: a}}")
    peak = bench.peak_megabytes("{measured} xmlmap flatten in.xml -m m.yaml -o out/")
    bench.at_most("Peak memory with a new name left behind in every record", peak, 100, " MB")
