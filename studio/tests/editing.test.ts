import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { test } from "node:test";

import { eventually, inBrowser } from "./support";

const shop = `<shop name="Mill">
<item sku="a"><qty>2</qty><price>1.50</price></item>
<item sku="b"><qty>3 boxes</qty><price>4.00</price></item>
<item sku="c"><qty>1</qty><price>0.25</price></item>
</shop>`;

const mapping = `# The shop's stock.
tree:
  shop/item:
    $loop: items       # one row each
    $key: sku

    "@sku": sku        # never empty
    qty: qty
params: {code: 007, unset: }
`;
const files = { "shop.xml": shop, "shop.yaml": mapping };
const badQty = (line: number) => `qty: expected an integer, found "3 boxes" (change the type at shop.yaml:${line}:5)`;
const both = Object.keys(files);

test("saving keeps comments, order, spelling and line ends", () =>
  inBrowser({ ...files, "shop.yaml": mapping.replaceAll("\n", "\r\n") }, both, async (user, studio) => {
    await user.drag(user.node("price"), user.card("items"));
    await user.doubleClick(user.column("items", "sku"));
    await user.answer({ Name: "article" });
    await user.save();
    const expected = mapping
      .replace("$key: sku", "$key: article")
      .replace("sku        #", "article        #")
      .replace("qty: qty\n", "$&    price: price decimal\n");
    assert.equal(studio.read("shop.yaml"), expected.replaceAll("\n", "\r\n"));
  }));

test("a change made on disk meanwhile is never overwritten", () =>
  inBrowser(files, both, async (user, studio) => {
    await user.doubleClick(user.node("price"));
    await user.column("items", "price").waitFor();
    studio.write("shop.yaml", `${mapping}# from another editor\n`);
    await user.click("Save");
    await user.page.getByText("has changed on disk").waitFor();
    await user.answer({});
    assert.equal(studio.read("shop.yaml"), `${mapping}# from another editor\n`);
    assert.match(studio.read("shop-2.yaml"), /price: price decimal/);
  }));

test("typed YAML shows in the tables, with bad rows in place and mistakes at their lines", () =>
  inBrowser(files, both, async (user) => {
    await user.page.locator(".mapping .cm-line", { hasText: "qty: qty" }).click();
    await user.press("End");
    await user.type(" integ");
    await user.page.locator(".mapping").getByRole("alert").getByText("shop.yaml:8").waitFor();
    await eventually(
      async () => (await user.page.locator(".mapping .cm-lintRange").allTextContents()).join(""),
      "qty: qty integ",
    );
    await user.type("er");
    await eventually(() => user.rows("items"), ["sku,qty", "a,2", badQty(8), "c,1"]);
  }));

test("columns are computed, filtered, reordered and removed, and each step can be undone", () =>
  inBrowser(files, both, async (user) => {
    await user.node("@name").waitFor();
    await user.click("+ XPath");
    await user.page.getByRole("textbox", { name: "XPath" }).pressSequentially("../@n");
    await user.page.getByRole("option", { name: "../@name" }).click();
    await user.answer({ Name: "shop" });
    await user.click("+ Computed");
    await user.answer({ Name: "label", Expression: "upper(sku) || shop" });
    await user.click("Filter items");
    await user.answer({ "Keep the rows where": "sku <> 'b'" });
    await user.doubleClick(user.column("items", "sku"));
    await user.answer({ Name: "id" });
    await user.drag(user.column("items", "label"), user.column("items", "id"));
    await user.column("items", "qty").hover();
    await user.click("Remove qty");
    await eventually(() => user.rows("items"), ["label,id,shop", "AMill,a,Mill", "CMill,c,Mill"]);
    for (let step = 0; step < 6; ++step) await user.click("Undo");
    await eventually(user.yaml, mapping);
    await user.click("Redo");
    await eventually(() => user.columns("items"), ["sku", "qty", "shop"]);
  }));

test("a table can be renamed, put in a group, retyped and removed", () =>
  inBrowser(files, both, async (user) => {
    await user.click("Rename items");
    await user.answer({ Name: "stock" });
    await user.node("@name").waitFor();
    await user.select("shop");
    await user.click("Group");
    await user.drag(user.node("@name"), user.card("stock"));
    await user.doubleClick(user.column("stock", "qty"));
    await user.answer({ Type: "integer" });
    await eventually(() => user.rows("stock"), ["shop_name,sku,qty", "Mill,a,2", badQty(8), "Mill,c,1"]);
    await user.click("Remove the table stock");
    await user.page.getByText("No tables yet").waitFor();
    assert.doesNotMatch(await user.yaml(), /item|sku|qty/);
  }));

test("a mapping can be drawn with the keyboard alone", () =>
  inBrowser({ "shop.xml": shop }, ["shop.xml"], async (user, studio) => {
    await user.page.getByRole("tree").focus();
    await user.press("Home", "ArrowDown", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter");
    await eventually(() => user.columns("item"), ["sku", "qty"]);
    await user.press("ArrowUp", "F2");
    await user.type("id\n");
    await user.node("@id").getByText("added").waitFor();
    await user.press("Delete");
    await eventually(() => user.columns("item"), ["qty"]);
    await user.press("Control+z", "Control+z");
    await user.node("@sku").and(user.page.locator(".mapped")).waitFor();
    await user.column("item", "qty").focus();
    await user.press("Alt+ArrowUp");
    await eventually(() => user.columns("item"), ["qty", "sku"]);
    await user.press("Control+s");
    await user.page.getByRole("dialog").waitFor();
    await user.type("new.yaml\n");
    await user.page.getByText("Saved", { exact: true }).waitFor();
    assert.equal(studio.shell("xmlmap flatten shop.xml -m new.yaml"), "qty,sku\n2,a\n3 boxes,b\n1,c\n");
  }));

test("the keyboard puts an outer value into an inner table", () =>
  inBrowser(files, both, async (user) => {
    await user.select("@name");
    await user.press("t");
    await user.answer({ "In the table": "items" });
    assert.deepEqual(await user.columns("items"), ["shop_name", "sku", "qty"]);
  }));

test("a node that only the sample has can be deleted and renamed, and undo brings it back", () =>
  inBrowser(files, ["shop.xml"], async (user) => {
    await user.select("qty");
    await user.click("Delete");
    await user.select("item");
    await user.click("Rename");
    await user.answer({ Name: "article" });
    assert.deepEqual(await user.steps(), ["shop", "@name", "article", "@sku", "price"]);
    await user.click("Undo");
    assert.deepEqual(await user.steps(), ["shop", "@name", "item", "@sku", "price"]);
    await user.click("Undo");
    assert.deepEqual(await user.steps(), ["shop", "@name", "item", "@sku", "qty", "price"]);
    assert.equal(await user.page.getByRole("button", { name: "Undo" }).isDisabled(), true);
  }));

test("a map that is written over several lines stays so", () => {
  const wrapped = 'tree:\n  shop:\n    item: {$loop: items,\n           "@sku": sku}\n';
  return inBrowser({ ...files, "shop.yaml": wrapped }, both, async (user) => {
    await user.doubleClick(user.node("@name"));
    assert.equal(await user.yaml(), `${wrapped}    "@name": shop_name\n`);
  });
});

test("with a sample and a schema, a dragged element gives the values that the sample has", () => {
  const dtd = "<!ELEMENT shop (item*)> <!ELEMENT item (qty, note?, price)> <!ATTLIST item sku CDATA #IMPLIED>";
  const leaves = ["qty", "note", "price"].map((name) => `<!ELEMENT ${name} (#PCDATA)>`).join("");
  return inBrowser({ ...files, "shop.dtd": dtd + leaves }, ["shop.xml", "shop.dtd"], async (user) => {
    assert.equal(await user.node("note").count(), 0);
    await user.page.getByLabel("Whole schema").check();
    await user.node("note").waitFor();
    await user.drag(user.node("item"), user.page.locator(".new-table"));
    assert.deepEqual(await user.columns("item"), ["sku", "qty", "price"]);
  });
});

test("an element that the sample has just once can be a table", () =>
  inBrowser({ "feed.xml": "<feed><item><title>A</title></item></feed>" }, ["feed.xml"], async (user) => {
    await user.drag(user.node("item"), user.page.locator(".new-table"));
    assert.deepEqual(await user.rows("item"), ["title", "A"]);
  }));

test("one click maps everything", () =>
  inBrowser(files, ["shop.xml"], async (user) => {
    await user.click("Or map everything");
    assert.deepEqual((await user.rows("item")).slice(1), ["Mill,a,2,1.50", "Mill,b,3 boxes,4.00", "Mill,c,1,0.25"]);
  }));

const lookup = (database: string) => `${mapping}lookups:
  names: {database: "${database}", query: "select sku, label from names"}
tables:
  items: {flatten: {join: [{lookup: names, by: {sku: sku}}], compute: {label: names.label}}}
`;

test("a lookup's database is not contacted until the user says so", async () => {
  let connections = 0;
  const listener = createServer((socket) => (++connections, socket.destroy())).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const address = `postgresql://me:secret@127.0.0.1:${(listener.address() as AddressInfo).port}/shop`;
  await inBrowser({ ...files, "shop.yaml": lookup(address) }, both, async (user) => {
    await user.doubleClick(user.node("price"));
    assert.doesNotMatch(await user.page.locator(".query").innerText(), /secret/);
    assert.equal(connections, 0);
    await user.click("Connect and run");
    assert.notEqual(connections, 0);
  }).finally(() => listener.close());
});

test("a query that is changed needs leave again", () =>
  inBrowser({ ...files, "shop.yaml": lookup("names.db") }, both, async (user, studio) => {
    studio.shell(`sqlite3 names.db "create table names(sku, label); insert into names values ('a', 'Axe')"`);
    await user.click("Connect and run");
    assert.equal((await user.rows("items"))[1], "a,2,Axe");
    await user.page.locator(".mapping .cm-line", { hasText: "database" }).click({ position: { x: 10, y: 5 } });
    await user.press("End", "ArrowLeft", "ArrowLeft");
    await user.type("2");
    assert.match(await user.page.locator(".query").innerText(), /from names2/);
  }));

test("a recursive schema unfolds as far as it is opened, and can be searched", () => {
  const wide = Array.from({ length: 700 }, (_, index) => `e${index}`);
  const dtd = `<!ELEMENT part (part*, ${wide.join("?, ")}?)> ${wide.map((name) => `<!ELEMENT ${name} (#PCDATA)>`).join("")}`;
  return inBrowser(
    { "parts.dtd": dtd, "parts.yaml": "tree: {part: {}}" },
    ["parts.dtd", "parts.yaml"],
    async (user) => {
      await user.node("part/part").locator(".twisty").click();
      await user.settled();
      await user.node("part/part/part").locator(".twisty").click();
      await user.node("part/part/part/part").waitFor();
      await user.page.getByRole("searchbox").fill("E699");
      await user.node("part/e699").first().waitFor();
      assert.equal(await user.node("e698").count(), 0);
    },
  );
});

test("markup in a document is shown as text", () => {
  const markup = "<img src=x onerror=document.title=1><b>bold</b>";
  const document = `<list><v>${markup.replaceAll("<", "&lt;")}</v><v>2</v></list>`;
  return inBrowser({ "<img src=y>.xml": document }, ["<img src=y>.xml"], async (user) => {
    await user.doubleClick(user.node("v").getByText(markup));
    await eventually(() => user.rows("v"), ["v", markup, "2"]);
    await user.page.getByRole("tab", { name: "<img src=y>.xml" }).click();
    await user.page.getByText("&lt;img").waitFor();
    assert.equal(await user.page.locator("img[src]").count(), 0);
  });
});
