// No work is lost, whatever happens to the files, the server or another tab.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { inBrowser, inTab, type User } from "./support";

const mapping = "# café\ntree:\n  r/e:\n    $loop: e\n    a: a\n";
const files = { "a.xml": "<r><e><a>1</a><b>2</b><c>3</c></e></r>", "m.yaml": mapping };
const both = Object.keys(files);

async function downloaded(user: User, button: string): Promise<string> {
  const [download] = await Promise.all([user.page.waitForEvent("download"), user.click(button)]);
  return `${download.suggestedFilename()}\n${readFileSync(await download.path(), "utf8")}`;
}

test("a copy that one tab saves is not written by another", () =>
  inBrowser(files, both, (first, studio) =>
    inTab(studio, async (second) => {
      await first.doubleClick(first.node("b"));
      await first.click("Save as…");
      await first.answer({ "File name": "copy.yaml" });
      await second.page.reload();
      await second.doubleClick(second.node("c"));
      await second.save();
      assert.equal(studio.read("copy.yaml"), `${mapping}    b: b integer\n`);
      assert.equal(studio.read("m.yaml"), `${mapping}    c: c integer\n`);
      await first.page.reload();
      await first.page.getByRole("heading", { name: "copy.yaml" }).waitFor();
    }),
  ));

test("a mapping that was deleted on disk says so, and can be saved again", () =>
  inBrowser(files, both, async (user, studio) => {
    rmSync(studio.path("m.yaml"));
    await user.page.getByText("Deleted on disk").waitFor();
    await user.save();
    assert.equal(studio.read("m.yaml"), mapping);
  }));

test("a mapping that another editor saved as Latin-1 does not block saving", () =>
  inBrowser(files, both, async (user, studio) => {
    writeFileSync(studio.path("m.yaml"), mapping, "latin1");
    await user.doubleClick(user.node("b"));
    await user.click("Save");
    await user.page.getByText("not valid UTF-8").waitFor();
    await user.click("Overwrite it");
    assert.equal(studio.read("m.yaml"), `${mapping}    b: b integer\n`);
  }));

test("another mapping can be opened, after a question about unsaved changes", () =>
  inBrowser({ ...files, "other.yaml": mapping.replace("a: a", "c: c") }, both, async (user, studio) => {
    await user.doubleClick(user.node("b"));
    await user.open("other.yaml");
    await user.answer({});
    assert.deepEqual(await user.columns("e"), ["c"]);
    assert.equal(studio.read("m.yaml"), `${mapping}    b: b integer\n`);
    assert.equal(await user.page.getByRole("button", { name: "Undo" }).isDisabled(), true);
  }));

test("with the server stopped, the page says that, and hands over the mapping", () =>
  inBrowser(files, both, async (user, studio) => {
    await studio.stop();
    await user.page.locator(".mapping .cm-line").last().click();
    await user.type("# more");
    await user.doubleClick(user.node("b"));
    assert.match(await user.page.locator(".notice").innerText(), /no longer running/);
    assert.equal(await user.page.locator(".mapping .problem").count(), 0);
    assert.equal(await downloaded(user, "Download the mapping"), `m.yaml\n${mapping}# more`);
  }));

test("a chosen header line outlasts a reload", () =>
  inBrowser({ "t.csv": "As of,2027-01-04\nid,name\n1,Axe\n" }, ["t.csv"], async (user) => {
    await user.click("Layout of t");
    await user.answer({ Header: "id | name" });
    await user.page.reload();
    await user.settled();
    assert.deepEqual(await user.columns("t"), ["id", "name"]);
  }));

test("the page for sign-off is the one that the command line writes", () =>
  inBrowser(files, both, async (user, studio) => {
    studio.shell("xmlmap check m.yaml -o m.html");
    assert.equal(await downloaded(user, "Export"), `m.html\n${studio.read("m.html")}`);
  }));
