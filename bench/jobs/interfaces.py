"""Each feature through each interface, on a small and a large document. jobs/studio.py has the studio."""

from dataclasses import dataclass

from documents import ORDERS, TYPED_ORDERS
from harness import ROOT, Bench, Command, job
from jobs.build import APPEND, BUILD, FRESH_COPY, write_more_lines
from jobs.xpath import MAPPING as XPATH_MAPPING

COMPUTED = """tables:
  lines:
    flatten:
      compute: {total decimal(2): qty * price, family: "substr(sku, 1, 3)"}
      where: qty > 10
"""
ORDERS_SCHEMA = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
<xs:element name="orders"><xs:complexType><xs:sequence>
<xs:element name="order" maxOccurs="unbounded"><xs:complexType><xs:sequence>
  <xs:element name="customer" type="xs:string"/>
  <xs:element name="day" type="xs:date"/>
  <xs:element name="note" type="xs:string" minOccurs="0"/>
  <xs:element name="line" maxOccurs="unbounded"><xs:complexType><xs:sequence>
    <xs:element name="sku" type="xs:string"/>
    <xs:element name="qty" type="xs:positiveInteger"/>
    <xs:element name="price" type="xs:decimal"/>
  </xs:sequence></xs:complexType></xs:element>
</xs:sequence><xs:attribute name="id" type="xs:long" use="required"/></xs:complexType></xs:element>
</xs:sequence></xs:complexType></xs:element></xs:schema>
"""
MAPPINGS = {
    "computed.yaml": TYPED_ORDERS + COMPUTED,
    "xpath.yaml": XPATH_MAPPING,
    "valid.yaml": "schema: orders.xsd\n" + ORDERS.mapping,
}


@dataclass(frozen=True)
class Feature:
    title: str
    call: str
    mapping: str = ""
    is_in_spark: bool = True

    def command(self) -> Command:
        mapping = f"-m {self.mapping}" if self.mapping else ""
        flatten = f"xmlmap flatten in.xml {mapping} -o out/tables/"
        lines = {
            "flatten": flatten,
            "validate": f"{flatten} --validate",
            "infer": "xmlmap infer in.xml -o out/m.yaml",
            "build": BUILD.replace("-m m.yaml", mapping),
            "append": APPEND,
        }
        return Command(lines[self.call], before=FRESH_COPY)


FEATURES = (
    Feature("flatten", "flatten", "m.yaml"),
    Feature("flatten, with types, computed columns and a filter", "flatten", "computed.yaml"),
    Feature("flatten, with XPath on each record", "flatten", "xpath.yaml"),
    Feature("flatten, validated", "validate", "valid.yaml"),
    Feature("flatten, with no mapping", "flatten", is_in_spark=False),
    Feature("infer", "infer", is_in_spark=False),
    Feature("build", "build", "m.yaml"),
    Feature("build, validated", "build", "valid.yaml"),
    Feature("append", "append", "m.yaml", is_in_spark=False),
)


def time_features(bench: Bench, megabytes: float) -> dict[str, dict[Feature, float]]:
    """Seconds by interface and feature."""
    ORDERS.write(bench, megabytes)
    for name, text in {**MAPPINGS, "orders.xsd": ORDERS_SCHEMA}.items():
        bench.write(name, text)
    bench.shell("xmlmap flatten in.xml -m m.yaml -o t/")
    write_more_lines(bench, max(int(megabytes * 500 * bench.scale), 1))

    def called(program: str, features: list[Feature]) -> dict[Feature, float]:
        calls = " ".join(f"{feature.call}:{feature.mapping}" for feature in features)
        return dict(zip(features, map(float, bench.shell(f"{program} {bench.rounds} {calls}").split()), strict=True))

    package = bench.in_conda(f"python '{ROOT}/bench/callers/package.py'")
    return {
        "Command line": dict(zip(FEATURES, bench.seconds(*(feature.command() for feature in FEATURES)))),
        "Library": called(f"'{bench.program('library_caller')}'", list(FEATURES)),
        "Python": called(f"{package} python", list(FEATURES)),
        "Spark": called(f"{package} spark", [feature for feature in FEATURES if feature.is_in_spark]),
    }


@job
def features(bench: Bench) -> None:
    bench.install_wheel()
    small, large = time_features(bench, 0.005 / bench.scale), time_features(bench, 200)
    read = "xmllint --stream --noout in.xml"
    reading, validating = bench.seconds(Command(read), Command(f"{read} --schema orders.xsd"))

    def cell(interface: str, feature: Feature) -> str:
        if feature not in large[interface]:
            return ""
        baseline = validating if feature.mapping == "valid.yaml" else reading
        return f"{baseline / large[interface][feature]:.1f}x, {small[interface][feature] * 1e3:,.1f} ms"

    build = next(feature for feature in FEATURES if feature.call == "build")
    bench.at_most("Python's `build`, against the library's time", large["Python"][build] / large["Library"][build], 1.3)
    bench.table(["Feature", *large], [[each.title, *(cell(name, each) for name in large)] for each in FEATURES])
