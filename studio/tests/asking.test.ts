// Gestures that have two meanings, and edits that must not reach further than they say.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, inBrowser, leaves, lines, sample } from "./support";

const orderDtd = `<!ELEMENT orders (order*)> <!ELEMENT order (who, line*)> <!ATTLIST order no CDATA #IMPLIED>
  ${leaves("who", "line")}`;
// Every id of a line is that of an order too, and all have one date.
const orders = {
  "orders.csv": `id,date,who\n${lines(3000, (id) => `${id},2027-01-04,buyer ${id}`)}`,
  "lines.csv": `id,date,order_id,sku\n${lines(3000, (id) => `${id},2027-01-04,${3001 - id},sku ${id}`)}`,
  "orders.dtd": orderDtd,
};
const firstOrder = "<who>buyer 1</who><line>sku 3000</line></order>";

test("files are linked by the key that the user picks, which need not be written", () =>
  inBrowser(orders, ["m.yaml", ...Object.keys(orders)], async (user, studio) => {
    await user.drag(user.column("orders", "who"), user.node("who"));
    await user.drag(user.column("lines", "sku"), user.node("line"));
    assert.deepEqual((await user.page.getByRole("dialog").locator("option").allTextContents()).slice(0, 3), [
      "order_id = orders.id: 3,000 of 3,000 rows match",
      "id = orders.id: 3,000 of 3,000 rows match",
      "date = orders.date: 3,000 of 3,000 rows match, but orders has a value twice",
    ]);
    await user.click("Cancel");
    assert.doesNotMatch(await user.yaml(), /lines/);
    await user.drag(user.column("lines", "sku"), user.node("line"));
    await user.answer({});
    assert.ok((await user.built(studio))?.startsWith(`<orders><order>${firstOrder}`));
    await user.drag(user.column("orders", "id"), user.node("@no"));
    assert.ok((await user.built(studio))?.startsWith(`<orders><order no="1">${firstOrder}`));
  }));

test("a column that is dropped on a column links two files, whatever their headings share", () =>
  inBrowser(orders, ["m.yaml", ...Object.keys(orders)], async (user, studio) => {
    await user.drag(user.column("orders", "who"), user.node("who"));
    await user.drag(user.column("orders", "date"), user.node("@no"));
    await user.select("@no");
    await user.click("Key");
    await user.drag(user.column("lines", "sku"), user.node("line"));
    await user.answer({ "lines finds its row of orders by": "" });
    await user.card("lines").getByText("Link it to orders").waitFor();
    await user.drag(user.column("lines", "order_id"), user.column("orders", "id"));
    await user.answer({ "Its key is to be": "id, in place of date" });
    assert.ok((await user.built(studio))?.startsWith(`<orders><order no="2027-01-04">${firstOrder}`));
  }));

const statement = (iban: string) =>
  `<Stmt><Acct><Id><IBAN>${iban}</IBAN></Id></Acct>` +
  `${lines(2, (n) => `<Ntry><Ref>${iban}-${n}</Ref><Note>a</Note><Note>b</Note></Ntry>`)}</Stmt>`;
const statements = { "a.xml": `<Document>${statement("DE1")}${statement("NL2")}</Document>` };

test("a value of an element that repeats around the rows makes that element a group", () =>
  inBrowser(statements, ["a.xml"], async (user) => {
    await user.drag(user.node("Ntry"), user.page.locator(".new-table"));
    await user.drag(user.node("IBAN"), user.card("ntry"));
    await user.node("Stmt").getByText("group").waitFor();
    assert.deepEqual((await user.rows("ntry")).slice(1), ["DE1,DE1-1", "DE1,DE1-2", "NL2,NL2-1", "NL2,NL2-2"]);
    await user.select("Stmt");
    await user.click("Loop");
    await user.click("Loop");
    assert.equal((await user.rows("ntry")).at(-1), "NL2,NL2-2");
  }));

test("a value that a row has several of is asked about", () =>
  inBrowser(statements, ["a.xml"], async (user) => {
    await user.drag(user.node("Ntry"), user.page.locator(".new-table"));
    await user.drag(user.node("Note"), user.card("ntry"));
    await user.answer({ "Make of them": "join" });
    assert.equal((await user.rows("ntry"))[1], "DE1-1,a|b");
    await user.click("Undo");
    await user.drag(user.node("Note"), user.card("ntry"));
    await user.answer({});
    assert.deepEqual((await user.rows("note")).slice(1, 3), ["1,a", "1,b"]);
  }));

test("a renamed table keeps its file, also after a reload", () => {
  const files = { "jan.csv": "v\njan\n", "feb.csv": "v\nfeb\n", "r.dtd": `<!ELEMENT r (v*)> ${leaves("v")}` };
  return inBrowser(files, ["m.yaml", ...Object.keys(files)], async (user, studio) => {
    await user.drag(user.column("feb", "v"), user.node("v"));
    await user.click("Rename feb");
    await user.answer({ Name: "sales" });
    await user.save();
    await user.page.reload();
    await user.settled();
    assert.equal(await user.built(studio), "<r><v>feb</v></r>");
  });
});

test("with a sample as the target, elements are written in the order that is shown, which can be changed", () => {
  const item = "<item><a>x</a><b>x</b><c>x</c></item>";
  const files = { "like.xml": `<r>${item}${item}</r>`, "t.csv": "a,b,c\nA,B,C\n" };
  return inBrowser(files, ["m.yaml", ...Object.keys(files)], async (user, studio) => {
    await user.click("Tables → XML");
    for (const name of ["c", "a", "b"]) await user.drag(user.column("t", name), user.node(name));
    assert.equal(await user.built(studio), "<r><item><a>A</a><b>B</b><c>C</c></item></r>");
    await user.drag(user.node("c"), user.node("a"));
    await user.select("b");
    await user.press("Alt+ArrowUp");
    assert.deepEqual(await user.steps(), ["r", "item", "c", "b", "a"]);
    assert.equal(await user.built(studio), "<r><item><c>C</c><b>B</b><a>A</a></item></r>");
  });
});

test("an added element with an added attribute takes a column", () =>
  inBrowser({ "t.csv": "amount,currency\n5,EUR\n" }, ["m.yaml", "t.csv"], async (user, studio) => {
    await user.click("Start from a root element");
    await user.answer({ Name: "r" });
    await user.click("+ Element");
    await user.answer({ Name: "price" });
    await user.click("+ Attribute");
    await user.answer({ Name: "in" });
    await user.drag(user.heading("t"), user.node("price"));
    await user.drag(user.column("t", "currency"), user.node("@in"));
    await user.drag(user.column("t", "amount"), user.node("price"));
    assert.equal(await user.built(studio), '<r><price in="EUR">5</price></r>');
  }));

test("a node that the schema lacks is refused with the nearest name", () =>
  inBrowser({ "discs.xsd": sample("discs.xsd") }, ["discs.xsd"], async (user) => {
    await user.select("Disc");
    await user.click("+ Element");
    await user.type("Autor\n");
    await eventually(async () => /Author/.test(await user.page.getByRole("dialog").innerText()), true);
    assert.doesNotMatch(await user.yaml(), /Autor/);
  }));

test("two versions as samples are one tree, and the mapping reads both", () => {
  const version = (number: number) =>
    `<Stmt xmlns="urn:bank:${number}">${lines(2, () => `<Ntry>${number}</Ntry>`)}</Stmt>`;
  return inBrowser({ "a.xml": version(2), "b.xml": version(8) }, ["a.xml", "b.xml"], async (user) => {
    assert.deepEqual(await user.steps(), ["Stmt", "Ntry"]);
    await user.doubleClick(user.node("Ntry"));
    assert.deepEqual(await user.rows("ntry"), ["ntry", "2", "2", "8", "8"]);
    assert.deepEqual(await user.steps(), ["Stmt", "Ntry"]);
  });
});
