"""The public samples, which nothing was tuned on, against the time that xmllint takes merely to read them."""

from harness import Bench, Command, job
from public_samples import samples


@job
def grown(bench: Bench) -> None:
    """Each goes to tables with no mapping, then with the mapping that this inferred, and then back to XML."""
    rows = []
    for sample in samples():
        sample.write(bench, 200)
        schema, entities = (f"--schema {sample.dtd.name}", "--loaddtd --noent") if sample.dtd else ("", "")
        bench.shell(f"rm -rf t && xmlmap flatten in.xml {schema} -o t/")
        reading, *ours = bench.seconds(
            Command(f"xmllint --stream --noout {entities} in.xml"),
            Command("xmlmap flatten in.xml -m t/mapping.yaml -o out/"),
            Command(f"xmlmap flatten in.xml {schema} -o out/"),
            Command("xmlmap build t/ --no-validate -o out/built.xml"),
        )
        rows.append((sample.kind, [reading / seconds for seconds in ours]))
    if not rows:
        return
    for column, (what, target) in enumerate((("flattened with its mapping", 5), ("flattened with no mapping", 5), ("built", 4))):
        ratio, kind = min((ratios[column], kind) for kind, ratios in rows)
        bench.at_least(f"The slowest sample, {what}, against `xmllint --stream`", ratio, target, detail=kind)
    bench.table(
        ["Sample", "Flatten", "With no mapping", "Build"],
        [[kind, *(f"{ratio:.1f}x" for ratio in ratios)] for kind, ratios in rows],
    )
