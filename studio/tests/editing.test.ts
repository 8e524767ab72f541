import assert from "node:assert/strict";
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
const both = Object.keys(files);

test("saving keeps comments, order, spelling and line ends", () =>
  inBrowser({ ...files, "shop.yaml": mapping.replaceAll("\n", "\r\n") }, both, async (user, studio) => {
    await user.node("price").dragTo(user.card("items"));
    await user.column("items", "sku").dblclick();
    await user.answer({ Name: "article" });
    await user.save();
    const expected = mapping
      .replace("$key: sku", "$key: article")
      .replace("sku        #", "article #")
      .replace("qty: qty\n", "$&    price: price decimal\n");
    assert.equal(studio.read("shop.yaml"), expected.replaceAll("\n", "\r\n"));
  }));

test("a change made on disk meanwhile is never overwritten", () =>
  inBrowser(files, both, async (user, studio) => {
    await user.node("price").dblclick();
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
    await user.page.keyboard.press("End");
    await user.page.keyboard.type(" integ");
    await user.page.locator(".mapping").getByRole("alert").getByText("shop.yaml:8").waitFor();
    await eventually(
      async () => (await user.page.locator(".mapping .cm-lintRange").allTextContents()).join(""),
      "qty: qty integ",
    );
    await user.page.keyboard.type("er");
    await eventually(() => user.rows("items"), ["sku,qty", "a,2", 'qty: expected an integer, found "3 boxes"', "c,1"]);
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
    await user.column("items", "sku").dblclick();
    await user.answer({ Name: "id" });
    await user.column("items", "label").dragTo(user.column("items", "id"));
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
    await user.node("shop").click();
    await user.click("Group");
    await user.node("@name").dragTo(user.card("stock"));
    await user.column("stock", "qty").dblclick();
    await user.answer({ Type: "integer" });
    await eventually(
      () => user.rows("stock"),
      ["shop_name,sku,qty", "Mill,a,2", 'qty: expected an integer, found "3 boxes"', "Mill,c,1"],
    );
    await user.click("Remove the table stock");
    await user.page.getByText("No tables yet").waitFor();
    assert.doesNotMatch(await user.yaml(), /item|sku|qty/);
  }));

test("a mapping can be drawn with the keyboard alone", () =>
  inBrowser({ "shop.xml": shop }, ["shop.xml"], async (user, studio) => {
    const press = async (...keys: string[]) => {
      for (const key of keys) await user.page.keyboard.press(key);
    };
    await user.page.getByRole("tree").focus();
    await press("Home", "ArrowDown", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Enter");
    await eventually(() => user.columns("item"), ["sku", "qty"]);
    await press("ArrowUp", "F2");
    await user.page.keyboard.type("id\n");
    await user.node("@id").getByText("added").waitFor();
    await press("Delete");
    await eventually(() => user.columns("item"), ["qty"]);
    await press("Control+z", "Control+z");
    await user.node("@sku").and(user.page.locator(".mapped")).waitFor();
    await user.column("item", "qty").focus();
    await press("Alt+ArrowUp");
    await eventually(() => user.columns("item"), ["qty", "sku"]);
    await press("Control+s");
    await user.page.getByRole("dialog").waitFor();
    await user.page.keyboard.type("new.yaml\n");
    await user.page.getByText("Saved", { exact: true }).waitFor();
    assert.equal(studio.shell("xmlmap flatten shop.xml -m new.yaml"), "qty,sku\n2,a\n3 boxes,b\n1,c\n");
  }));

test("a recursive schema unfolds as far as it is opened, and can be searched", () => {
  const wide = Array.from({ length: 700 }, (_, index) => `e${index}`);
  const dtd = `<!ELEMENT part (part*, ${wide.join("?, ")}?)> ${wide.map((name) => `<!ELEMENT ${name} (#PCDATA)>`).join("")}`;
  return inBrowser(
    { "parts.dtd": dtd, "parts.yaml": "tree: {part: {}}" },
    ["parts.dtd", "parts.yaml"],
    async (user) => {
      await user.node("part/part").locator(".twisty").click();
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
    await user.node("v").getByText(markup).dblclick();
    await eventually(() => user.rows("v"), ["v", markup, "2"]);
    await user.page.getByRole("tab", { name: "<img src=y>.xml" }).click();
    await user.page.getByText("&lt;img").waitFor();
    assert.equal(await user.page.locator("img[src]").count(), 0);
  });
});
