// Whole jobs by mouse, each checked on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, inBrowser, sample } from "./support";

test("a status feed becomes two tables, with an element that the sample lacks", () =>
  inBrowser({ "status.xml": sample("status.xml") }, ["status.yaml"], async (user, studio) => {
    await user.click("Open a file…");
    await user.page.getByRole("button", { name: "status.xml" }).click();
    await user.node("BranchDisruption").click();
    await user.click("+ Element");
    await user.answer({ Name: "StationVia" });
    await user.click("+ Attribute");
    await user.answer({ Name: "ID, Name" });

    await user.node("LineStatus").click();
    await user.node("BranchDisruption").click({ modifiers: ["Control"] });
    await user.click("Loop");
    await user.node("Line").dragTo(user.card("line_status"));
    await eventually(() => user.columns("line_status"), ["line_status_row", "line_id", "line_name"]);
    await user.node("Line/@ID").click();
    await user.click("Key");
    await eventually(() => user.columns("line_status"), ["line_id", "line_name"]);
    await user.node("StationFrom/@Name").click();
    await user.node("StationVia/@ID").click({ modifiers: ["Control"] });
    await user.node("StationVia/@Name").click({ modifiers: ["Control"] });
    await user.node("StationVia/@Name").dragTo(user.card("branch_disruption"));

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
    await user.column("Record 02", "field 1").dragTo(user.node("Song"));
    await user.column("song", "song").waitFor();
    await user.card("Record 01").getByRole("heading").dragTo(user.node("Disc"));
    await user.column("disc", "field 1").dragTo(user.node("Name"));
    await errors.getByText("Author").first().waitFor();
    await user.column("disc", "field 2").dragTo(user.node("Author"));
    await user.column("disc", "field 3").dragTo(user.node("Date"));
    await errors.getByText("02/01/2006").waitFor();
    await user.column("disc", "date").dblclick();
    await user.answer({ "Date format": "dd/MM/yyyy" });
    await user.column("Record 03", "field 1").dragTo(user.node("Library"));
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
    await user.column("order_list", "No.").dragTo(user.node("orders/order/@id"));
    await user.column("order_list", "Customer").dragTo(user.node("order/who"));
    await user.column("lines", "sku").dragTo(user.node("order/line"));
    await user.column("lines", "sku").getByText("text").waitFor();
    await user.column("lines", "order").dragTo(user.node("orders/order/@id"));
    await user.node("orders/order/@id").getByText("key").waitFor();
    await user.page.getByRole("tab", { name: "XML Valid" }).waitFor();
    await user.save();

    studio.shell(await user.command());
    assert.equal(
      studio.shell("xmllint --noblanks out.xml").split("\n")[1],
      '<orders><order id="7"><who>Mill</who><line>sack</line></order><order id="8"><who>Forge</who><line>nail</line><line>bolt</line></order></orders>',
    );
  }));
