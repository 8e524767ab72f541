"""One kind of XML into another, against xsltproc."""

from documents import ORDERS
from harness import Bench, Command, job

TARGET = """xml: {indent: 0}
tree:
  Purchases/Purchase:
    $loop: orders
    $key: id
    "@placed": day
    Number: id
    Buyer/Name: customer
    Items/Item: {$loop: lines, "@code": sku, Quantity: qty, UnitPrice: price}
"""

STYLESHEET = """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
<xsl:output encoding="UTF-8"/>
<xsl:template match="/orders"><Purchases><xsl:for-each select="order">
  <Purchase placed="{day}">
    <Number><xsl:value-of select="@id"/></Number>
    <Buyer><Name><xsl:value-of select="customer"/></Name></Buyer>
    <xsl:if test="line"><Items><xsl:for-each select="line">
      <Item code="{sku}">
        <Quantity><xsl:value-of select="qty"/></Quantity><UnitPrice><xsl:value-of select="price"/></UnitPrice>
      </Item>
    </xsl:for-each></Items></xsl:if>
  </Purchase>
</xsl:for-each></Purchases></xsl:template>
</xsl:stylesheet>
"""
CONVERT = "xmlmap convert in.xml --from m.yaml --to to.yaml -o"


@job
def xml_to_xml(bench: Bench) -> None:
    ORDERS.write(bench, megabytes=100)
    bench.write("to.yaml", TARGET)
    bench.write("to.xsl", STYLESHEET)
    bench.shell(f"{CONVERT} ours.xml && xsltproc -o theirs.xml to.xsl in.xml")
    bench.shell("cmp <(xmllint --c14n ours.xml) <(xmllint --c14n theirs.xml)")
    ours, theirs = bench.seconds(Command(f"{CONVERT} out/a.xml"), Command("xsltproc -o out/a.xml to.xsl in.xml"))
    detail = f"{bench.megabytes('in.xml') / ours:,.0f} MB/s"
    bench.at_least("XML to XML, against xsltproc", theirs / ours, 10, detail=detail)


@job
def memory(bench: Bench) -> None:
    ORDERS.write(bench, megabytes=2000)
    bench.write("to.yaml", TARGET)
    peak = bench.peak_megabytes(f"{{measured}} {CONVERT} ours.xml --memory 64M")
    bench.at_most("Peak memory of convert on 2 GB, with `--memory 64M`", peak, 100, " MB")
