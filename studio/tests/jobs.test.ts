// Whole jobs by mouse, each checked on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, inBrowser, leaves, lines, sample } from "./support";

test("a status feed becomes two tables, with an element that the sample lacks", () =>
  inBrowser({ "status.xml": sample("status.xml") }, ["status.yaml"], async (user, studio) => {
    await user.click("Open a file…");
    await user.page.getByRole("button", { name: "status.xml" }).click();
    await user.settled();
    await user.select("BranchDisruption");
    await user.click("+ Element");
    await user.answer({ Name: "StationVia" });
    await user.click("+ Attribute");
    await user.answer({ Name: "ID, Name" });

    await user.select("LineStatus");
    await user.select("BranchDisruption", ["Control"]);
    await user.click("Loop");
    await user.drag(user.node("Line"), user.card("line_status"));
    await eventually(() => user.columns("line_status"), ["line_status_row", "line_id", "line_name"]);
    await user.select("Line/@ID");
    await user.click("Key");
    await eventually(() => user.columns("line_status"), ["line_id", "line_name"]);
    await user.select("StationFrom/@Name");
    await user.select("StationVia/@ID", ["Control"]);
    await user.select("StationVia/@Name", ["Control"]);
    await user.drag(user.node("StationVia/@Name"), user.card("branch_disruption"));

    const heading = "line_id,station_via_id,station_via_name,station_from_name";
    const rows = ["1,,,Quay Street", "1,,,Ferry Gate", "3,,,Pear Lane", "5,,,Anvil Road"];
    await eventually(
      () => user.rows("branch_disruption"),
      [heading, ...rows.map((row) => row.replace(",,,", ",null,null,"))],
    );
    assert.equal(await user.page.locator(".wires .selected").count(), 3);
    await user.save();

    studio.write("status.xml", sample("status.xml").replace("<StationTo", '<StationVia ID="14" Name="Rope Walk"/>$&'));
    studio.shell(await user.command());
    assert.deepEqual(studio.read("out/branch_disruption.csv").split("\n"), [
      heading,
      "1,14,Rope Walk,Quay Street",
      ...rows.slice(1),
      "",
    ]);
    assert.equal(
      studio.read("out/line_status.csv"),
      "line_id,line_name\n1,Harbour\n2,Ridge\n3,Orchard\n4,Meadow\n5,Foundry\n",
    );
  }));

const discFiles = { "discs.txt": sample("discs.txt"), "discs.xsd": sample("discs.xsd") };

test("a file of three record types becomes a document that its XSD accepts", () =>
  inBrowser(discFiles, ["discs.yaml", "discs.txt", "discs.xsd"], async (user, studio) => {
    const errors = user.page.getByRole("list", { name: "Errors" });
    await user.drag(user.column("Record 02", "field 1"), user.node("Song"));
    await user.column("song", "song").waitFor();
    await user.drag(user.card("Record 01").getByRole("heading"), user.node("Disc"));
    await user.drag(user.column("disc", "field 1"), user.node("Name"));
    await errors.getByText("Author").first().waitFor();
    await user.drag(user.column("disc", "field 2"), user.node("Author"));
    await user.drag(user.column("disc", "field 3"), user.node("Date"));
    await errors.getByText("02/01/2006").waitFor();
    await user.doubleClick(user.column("disc", "date"));
    await user.answer({ "Date format": "dd/MM/yyyy" });
    await user.drag(user.column("Record 03", "field 1"), user.node("Library"));
    await user.page.getByRole("tab", { name: "XML Valid" }).waitFor();
    await user.save();

    studio.shell(await user.command());
    assert.equal(
      studio.shell("xmllint --schema discs.xsd --noblanks out.xml").split("\n")[1],
      '<Discs xmlns="urn:example:discs"><Disc><Name>Slow Tides</Name><Author>Harbour Trio</Author><Date>2005-12-15</Date>' +
        "<Songs><Song>Salt &amp; Rye</Song><Song>It's Late</Song></Songs><Libraries><Library>Town Library</Library></Libraries></Disc>" +
        "<Disc><Name>Dust Roads</Name><Author>The Milestones</Author><Date>2006-01-02</Date><Songs><Song>Mile Nine</Song></Songs></Disc></Discs>",
    );
  }));

const orderFiles = {
  "order list.csv": "Orders of today;\n\nNo.;Customer\n7;Mill\n8;Forge\n",
  "lines.csv": "order,sku\n8,nail\n7,sack\n8,bolt\n",
  "orders.dtd":
    "<!ELEMENT orders (order*)> <!ELEMENT order (who, line*)> <!ATTLIST order id CDATA #REQUIRED> <!ELEMENT who (#PCDATA)> <!ELEMENT line (#PCDATA)>",
};

test("two CSV files are linked by dropping the child's column on the parent's", () =>
  inBrowser(orderFiles, ["orders.yaml", ...Object.keys(orderFiles)], async (user, studio) => {
    await user.drag(user.column("order_list", "No."), user.node("orders/order/@id"));
    await user.drag(user.column("order_list", "Customer"), user.node("order/who"));
    await user.drag(user.column("lines", "sku"), user.node("order/line"));
    await user.answer({ "lines finds its row of order_list by": "" });
    await user.drag(user.column("lines", "order"), user.node("orders/order/@id"));
    await user.node("orders/order/@id").getByText("key").waitFor();
    await user.page.getByRole("tab", { name: "XML Valid" }).waitFor();
    assert.equal(
      await user.built(studio),
      '<orders><order id="7"><who>Mill</who><line>sack</line></order><order id="8"><who>Forge</who><line>nail</line><line>bolt</line></order></orders>',
    );
  }));

const paymentFiles = {
  "payments.csv": "day,payee,amount\nMon,Mill,2.50\nTue,Forge,4\nMon,Inn,1\n",
  "transfer.dtd": `<!ELEMENT transfer (bank, count, batch+)> <!ELEMENT batch (day, payment+)>
    <!ELEMENT payment (to, amount)> ${leaves("bank", "count", "day", "to", "amount")}`,
};

test("one CSV file becomes batches of payments, under a header with a count", () =>
  inBrowser(paymentFiles, ["transfer.yaml", ...Object.keys(paymentFiles)], async (user, studio) => {
    await user.drag(user.column("payments", "day"), user.node("day"));
    await user.drag(user.card("payments").getByRole("heading"), user.node("payment"));
    await user.drag(user.column("payments", "payee"), user.node("to"));
    await user.select("bank");
    await user.click("Value");
    await user.answer({ Text: "Tin & Co" });
    await user.select("count");
    await user.click("Value");
    await user.answer({ Write: "the number of rows of payments" });
    await user.drag(user.column("payments", "amount"), user.node("amount"));
    const payment = (to: string, amount: string) => `<payment><to>${to}</to><amount>${amount}</amount></payment>`;
    assert.equal(
      await user.built(studio),
      `<transfer><bank>Tin &amp; Co</bank><count>3</count><batch><day>Mon</day>${payment("Mill", "2.50")}` +
        `${payment("Inn", "1")}</batch><batch><day>Tue</day>${payment("Forge", "4")}</batch></transfer>`,
    );
  }));

const stockDtd = `<!ELEMENT stock (shelf*)> <!ELEMENT shelf (name, item*)> <!ELEMENT item (sku, qty)>
  ${leaves("name", "sku", "qty")}`;

test("a fixed-width file with record codes is split into fields in the page", () => {
  const files = { "stock.txt": "HNorth  wall\nDnail  12\nDbolt   7\nT2\n", "stock.dtd": stockDtd };
  return inBrowser(files, ["stock.yaml", ...Object.keys(files)], async (user, studio) => {
    await user.click("Layout of stock");
    await user.answer({ "Characters of the record code": "1" });
    await user.click("Pass over Record T");
    await user.drag(user.column("Record H", "field 1"), user.node("name"));
    await user.drag(user.card("Record D").getByRole("heading"), user.node("item"));
    await user.click("Split field 1");
    await user.page.getByTitle("Character 5", { exact: true }).click();
    await user.answer({});
    await user.drag(user.column("item", "field 1"), user.node("sku"));
    await user.drag(user.column("item", "field 2"), user.node("qty"));
    await user.doubleClick(user.column("item", "qty"));
    await user.answer({ Type: "decimal", "Implied decimals": "1" });
    assert.equal(
      await user.built(studio),
      "<stock><shelf><name>North  wall</name><item><sku>nail</sku><qty>1.2</qty></item>" +
        "<item><sku>bolt</sku><qty>0.7</qty></item></shelf></stock>",
    );
  });
});

test("a file with no header is mapped by position", () => {
  const files = { "shelves.csv": "7;North\n8;South\n", "stock.dtd": stockDtd };
  return inBrowser(files, ["stock.yaml", ...Object.keys(files)], async (user, studio) => {
    await user.click("Layout of shelves");
    await user.answer({ Lines: "plain" });
    await user.drag(user.column("shelves", "field 2"), user.node("name"));
    assert.equal(
      await user.built(studio),
      "<stock><shelf><name>North</name></shelf><shelf><name>South</name></shelf></stock>",
    );
  });
});

for (const file of ["stock.xlsx", "stock.db"]) {
  test(`the tables of ${file} are mapped like CSV files`, () => {
    const xml = "<stock><shelf><name>N</name><item><sku>nail</sku><qty>2</qty></item></shelf></stock>";
    const first =
      "tree: {stock/shelf: {$loop: shelves, $key: name, name: name, item: {$loop: items, sku: sku, qty: qty}}}";
    const files = { "in.xml": xml, "first.yaml": first, "stock.dtd": stockDtd };
    return inBrowser(files, ["stock.yaml", "stock.dtd"], async (user, studio) => {
      studio.shell(`xmlmap flatten in.xml -m first.yaml -o ${file}`);
      await user.open(file);
      await user.drag(user.column("shelves", "name"), user.node("name"));
      await user.drag(user.column("items", "sku"), user.node("sku"));
      await user.answer({});
      await user.drag(user.column("items", "qty"), user.node("qty"));
      if (file.endsWith(".xlsx")) {
        await user.click("Rename items");
        await user.answer({ Name: "goods" });
      }
      assert.equal(await user.built(studio), xml);
    });
  });
}

/** As large as an industry's: 400 types of 25 values each, which also hold one another. */
const partTypes = lines(400, (type) => {
  const values = lines(25, (value) => `<xs:element name="v${value}" type="xs:string" minOccurs="0"/>`);
  const inner = `<xs:element name="more" type="Part${(type % 400) + 1}" minOccurs="0"/>`;
  return `<xs:complexType name="Part${type}"><xs:sequence>${values}${inner}</xs:sequence></xs:complexType>`;
});
const partElements = lines(
  400,
  (n) => `<xs:element name="p${n}" type="Part${n}" minOccurs="0" maxOccurs="unbounded"/>`,
);
const partSchema = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">${partTypes}
  <xs:element name="r"><xs:complexType><xs:sequence>${partElements}</xs:sequence></xs:complexType></xs:element></xs:schema>`;

test("a mapping of 900 lines for a large schema is changed far down in its panes", () => {
  const part = (n: number) =>
    `    p${n}:\n      $loop: t${n}\n${lines(13, (v) => `      v${v}: c${n}_${v}`).trimEnd()}`;
  const yaml = `schema: r.xsd\ntree:\n  r:\n${lines(60, part)}`;
  const xml = `<r>${lines(3000, (n) => `<p60><v1>${n}</v1><v25>last ${n}</v25></p60>`)}</r>`;
  return inBrowser({ "r.xsd": partSchema, "m.yaml": yaml, "a.xml": xml }, ["m.yaml", "a.xml"], async (user, studio) => {
    assert.ok((await user.page.locator(".node, .column").count()) < 300);
    await user.page.getByRole("tree").focus();
    await user.press("End");
    await user.page.locator(".cards").evaluate((pane) => (pane.scrollTop = pane.scrollHeight));
    await user.drag(user.node("p60/v25"), user.column("t60", "c60_13"));
    await user.save();
    assert.equal(studio.read("m.yaml"), `${yaml}      v25: v25\n`);
    await user.page.getByRole("tab", { name: "t60 3,000" }).waitFor();
  });
});
