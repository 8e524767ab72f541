// The controls for focus, selection, file settings, totals, summaries and assertions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, inBrowser, leaves, lines } from "./support";

const line = (n: number) => `<line><sku>s${n}</sku><rate>${n % 2 ? 7 : 19}</rate><net>${n}</net></line>`;
const orders = {
  "a.xml": `<r>${lines(1000, (id) => `<order id="${id}">${lines(3, line)}</order>`)}</r>`,
  "m.yaml": `tree:
  r/order:
    $loop: orders
    $key: id
    "@id": id
    line: {$loop: lines, sku: sku, rate: rate integer, net: net integer}
`,
};
const both = Object.keys(orders);

test("a dialog takes typing at once, and the focus outlasts a rename and a delete", () =>
  inBrowser(orders, both, async (user) => {
    await user.click("Filter lines");
    await user.type("net > 2 \n");
    assert.deepEqual((await user.rows("lines")).slice(1, 3), ["1,s3,7,3", "2,s3,7,3"]);
    await user.column("lines", "sku").focus();
    await user.press("F2");
    await user.type("article\n");
    await eventually(user.focused, "article");
    await user.press("Delete");
    await eventually(user.focused, "rate");
    await user.select("sku");
    await user.click("Delete");
    assert.equal(await user.focused(), "XML tree");
    assert.equal(await user.node("rate").getAttribute("aria-selected"), "true");
  }));

test("several columns are moved, retyped and removed at once", () =>
  inBrowser(orders, both, async (user) => {
    const pick = async () => {
      await user.column("lines", "rate").click();
      await user.column("lines", "net").click({ modifiers: ["Shift"] });
    };
    await pick();
    await user.drag(user.column("lines", "net"), user.column("lines", "sku"));
    assert.deepEqual(await user.columns("lines"), ["id", "rate", "net", "sku"]);
    await pick();
    await user.press("Enter");
    await user.answer({ Type: "decimal(2)" });
    assert.equal((await user.rows("lines"))[1], "1,7.00,1.00,s1");
    await pick();
    await user.press("Delete");
    assert.deepEqual(await user.columns("lines"), ["id", "sku"]);
  }));

test("flatten gets totals, row numbers, a summary and an assertion by mouse, and they follow a rename", () =>
  inBrowser(orders, both, async (user) => {
    const compute = async (table: string, Name: string, holds: string) => {
      await user.card(table).getByText("+ Computed").click();
      await user.answer({ Name, "It holds": holds });
    };
    await compute("orders", "total", "the sum of lines.net");
    await compute("lines", "no", "the number of the row within its parent");
    await user.click("Summarize lines");
    await user.answer({ "A row for each": "rate", Name: "rates" });
    await user.select("order");
    await user.click("Assert");
    await user.answer({ "It must hold that": "sum(lines.net) = 6 and id <> '900'", Message: "adds up" });
    await user.click("Rename lines");
    await user.answer({ Name: "items" });
    await user.doubleClick(user.column("items", "net"));
    await user.answer({ Name: "amount" });
    assert.equal((await user.rows("orders"))[1], "1,6");
    assert.equal((await user.rows("items"))[3], "1,s3,7,3,3");
    assert.deepEqual(await user.rows("rates"), ["rate,count,net_sum", "7,1998,3996", "19,999,1998"]);
    await user.page.getByRole("tab", { name: "orders 999 1 bad" }).waitFor();
    await user.click("adds up");
    await user.answer({ "It must hold that": "" });
    await user.page.getByRole("tab", { name: "orders 1,000" }).waitFor();
  }));

const invoiceDtd = `<!ELEMENT r (line*, vat*)> <!ELEMENT line (no, sku, net)> <!ELEMENT vat (rate, tax)>
  ${leaves("no", "sku", "net", "rate", "tax")}`;

test("build gets a dialect, a filter on a column that is not written, row numbers and a summary", () => {
  const table = `sku^net^Tax Rate^state\na^1.000,50^7^open\n${lines(2000, () => "b^2^19^void")}c^3^7\n`;
  return inBrowser({ "t.csv": table, "r.dtd": invoiceDtd }, ["m.yaml", "t.csv", "r.dtd"], async (user, studio) => {
    await user.click("Layout of t");
    await user.answer({ Delimiter: "^", "Decimal mark": "1,50", Thousands: "1.000" });
    await user.write("sku", { Text: "none" });
    await user.column("t", "sku").click();
    await user.column("t", "net").click({ modifiers: ["Control"] });
    await user.drag(user.column("t", "net"), user.node("line"));
    await user.page.getByRole("tab", { name: /bad row/ }).waitFor();
    await user.click("Layout of t");
    await user.answer({ "Ragged lines": "may end early" });
    await user.doubleClick(user.column("t", "net"));
    await user.answer({ Type: "decimal(2)" });
    await user.click("Filter t");
    await user.answer({ "Keep the rows where": "coalesce(state, 'open') = 'open'" });
    await user.write("no", { Write: "the number of the row within its parent" });
    await user.select("vat");
    await user.click("Summary");
    await user.answer({ "A row for each": "tax_rate" });
    await user.write("rate", { Write: "its tax_rate" });
    await user.write("tax", { Write: "an expression", Expression: "sum(t.net) * 2" });
    assert.equal(
      await user.built(studio),
      "<r><line><no>1</no><sku>a</sku><net>1000.50</net></line><line><no>2</no><sku>c</sku><net>3.00</net></line>" +
        "<vat><rate>7</rate><tax>2007.00</tax></vat></r>",
    );
  });
});

test("a record type with a quoted code can be passed over", () => {
  const files = { "t.txt": '"H","x","y"\n"D","1"\n"D","2"\n"T"\n', "r.dtd": `<!ELEMENT r (v*)> ${leaves("v")}` };
  return inBrowser(files, ["m.yaml", ...Object.keys(files)], async (user, studio) => {
    await user.drag(user.column("Record D", "field 1"), user.node("v"));
    await user.click("Pass over Record H");
    await user.click("Pass over Record T");
    assert.equal(await user.built(studio), "<r><v>1</v><v>2</v></r>");
  });
});

test("Save is in sight in a narrow window", () =>
  inBrowser(orders, both, async (user) => {
    for (const width of [960, 760]) {
      await user.page.setViewportSize({ width, height: 600 });
      const box = await user.page.getByRole("button", { name: "Save", exact: true }).boundingBox();
      assert.ok(box && box.x + box.width <= width, `at ${width} px`);
    }
  }));
