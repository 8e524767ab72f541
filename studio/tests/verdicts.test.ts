// What the preview says of an input that is longer than what it shows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { inBrowser, leaves, lines } from "./support";

const payments = (bad: number) => `to,amount\n${lines(9000, (n) => `payee ${n},${n === bad ? "ten" : 1}`)}`;
const transfer = {
  "t.dtd": `<!ELEMENT r (count, sum, pay*)> <!ELEMENT pay (to, amount)> ${leaves("count", "sum", "to", "amount")}`,
  "t.csv": payments(8000),
  "m.yaml": `schema: t.dtd
tree: {r: {count: {$count: t}, sum: {$sum: t.amount}, pay: {$loop: t, to: to, amount: amount integer}}}`,
};

test("a bad row far down is found, with its node and its line; and totals cover all rows", () =>
  inBrowser(transfer, Object.keys(transfer), async (user, studio) => {
    await user.page.getByRole("tab", { name: "XML 1 bad row" }).waitFor();
    const errors = user.page.getByRole("list", { name: "Errors" });
    assert.match(await errors.innerText(), /expected an integer, found "ten" t\.csv:8001/);
    await user.node("amount").getByText("error").waitFor();
    await user.click("t.csv:8001");
    assert.equal(await user.page.locator(".results .cm-lintRange").innerText(), "payee 8000,ten");

    studio.write("t.csv", payments(0));
    await user.page.locator(".results .cm-line", { hasText: "payee 8000,1" }).waitFor();
    await user.tab("XML Valid");
    assert.match(await user.extent(), /^Read all of the input: 9,000 rows in 1 document/);
    assert.match(await user.page.getByLabel("Built XML").innerText(), /<count>9000<\/count>\s*<sum>9000</);
  }));

test("until all is read, the page says how much is, and calls nothing valid", () =>
  inBrowser({ ...transfer, "t.csv": payments(0) }, Object.keys(transfer), async (user) => {
    await user.page.route("**/preview", (route) =>
      (route.request().postDataJSON() as { whole: boolean }).whole ? undefined : route.continue(),
    );
    await user.page.reload();
    await user.page.getByText("Read only the first 50 rows. Checking the rest…").waitFor();
    assert.equal(await user.page.getByText("Valid").count(), 0);
  }));

test("the page says when one file becomes several documents", () => {
  const files = {
    "t.csv": `day,v\n${lines(2000, (n) => `${n % 4},${n}`)}`,
    "m.yaml": 'tree: {r: {"@day": day, v: {$loop: t, $column: v}}}',
  };
  return inBrowser(files, Object.keys(files), async (user) => {
    await user.page.getByRole("tab", { name: "XML 4 documents" }).waitFor();
    assert.match(await user.command(), /out\/\{n\}\.xml/);
  });
});

test("a step with a condition does not show the figures of all its namesakes", () => {
  const files = {
    "a.xml": '<r><phone type="home">1</phone><phone type="work">2</phone></r>',
    "m.yaml": `tree: {r: {$loop: r, "phone[@type='work']": work}}`,
  };
  return inBrowser(files, Object.keys(files), async (user) => {
    assert.match(await user.node("phone").innerText(), /2×/);
    assert.doesNotMatch(await user.node("phone[@type='work']").innerText(), /\d/);
  });
});

const rules = `<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2"><pattern><rule context="line">
  <assert id="R3" test="amount >= 0">An amount cannot be negative.</assert>
  <assert id="R4" flag="warning" test="item">A line should name its item.</assert></rule></pattern></schema>`;
const ruled = { "r.sch": rules, "m.yaml": "tree: {r/line: {$loop: lines, item: item, amount: amount decimal}}\n" };

test("under build, each finding of the rules is marked on its node and its input row", () => {
  const table = `item,amount\n${lines(2000, (n) => (n === 1500 ? "refund,-4" : n === 1501 ? ",2" : "nail,1"))}`;
  return inBrowser({ ...ruled, "lines.csv": table }, ["m.yaml", "lines.csv"], async (user, studio) => {
    await user.open("r.sch");
    assert.match((await user.node("amount").getByText("error").getAttribute("title")) ?? "", /\[R3\]/);
    assert.match((await user.node("item").getByText("warning").getAttribute("title")) ?? "", /\[R4\]/);
    await user.click("lines.csv:1501");
    assert.equal(await user.page.locator(".results .cm-lintRange-error").innerText(), "refund,-4");
    assert.equal(await user.page.locator(".results .cm-lintRange-warning").innerText(), ",2");
    const command = await user.command();
    assert.throws(() => studio.shell(command), /lines\.csv:1501.*R3/);
    await user.click("Filter lines");
    await user.answer({ "Keep the rows where": "amount >= 0" });
    assert.match(await user.yaml(), /^rules: r\.sch$/m);
    await user.page.getByRole("tab", { name: "XML Valid" }).waitFor();
  });
});

test("under flatten too", () => {
  const xml = `<r>\n${lines(2000, (n) => `<line><item>a</item><amount>${n === 1500 ? -4 : 1}</amount></line>`)}</r>`;
  return inBrowser({ ...ruled, "a.xml": xml }, ["m.yaml", "a.xml", "r.sch"], async (user) => {
    await user.node("line").getByText("error").waitFor();
    await user.tab("Findings");
    await user.page.getByRole("button", { name: "a.xml:1501" }).first().click();
    await user.page.locator(".results .cm-lintRange-error", { hasText: "-4" }).first().waitFor();
    assert.match(await user.command(), /--validate --rules r\.sch$/);
  });
});

test("data that is left behind can be mapped or ignored, until --strict passes", () => {
  const files = {
    "a.xml": `<r><head><id>5</id></head>${lines(2000, (n) => `<e><amt ccy="EUR">${n}</amt></e>`)}<foot>x</foot></r>`,
    "m.yaml": "tree:\n  r/e: {$loop: e, amt: amt}\n",
  };
  return inBrowser(files, Object.keys(files), async (user, studio) => {
    const press = (path: string, name: string) =>
      user.page.getByRole("listitem", { name: path }).getByRole("button", { name }).click().then(user.settled);
    await user.tab("Left behind 3");
    await press("r/head", "Ignore it");
    await press("r/e/amt/@ccy", "Map it");
    await user.select("foot");
    await user.click("Ignore");
    assert.equal(await user.page.getByRole("tab", { name: "Left behind" }).count(), 0);
    await user.save();
    assert.match(studio.shell("xmlmap flatten a.xml -m m.yaml --strict"), /^amt,amt_ccy\n1,EUR\n/);
  });
});
