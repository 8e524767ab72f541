// What the server makes of samples, schemas and tables.

import assert from "node:assert/strict";
import { test } from "node:test";

import type { Outline, Preview, Query } from "../page/api";
import { itemsOf, walk } from "../page/items";
import { answerTo, eventually, lines, withStudio, type Studio } from "./support";

/** The nodes of the tree once the scan is over, as "path count", and "path added" for those that only `yaml` has. */
async function nodesOf(studio: Studio, yaml: string): Promise<string[]> {
  const outline = () => answerTo<Outline>(studio, "outline", { yaml });
  await eventually(async () => (await outline()).scan.done, true);
  const items = walk(itemsOf((await outline()).roots, new Set()));
  return items.map(({ path, count, unknown }) => `${path.join("/")} ${unknown ? "added" : count}`);
}

test("a recursive loop shows what its elements have at any depth", () =>
  withStudio({ "a.xml": '<r><p><p x="1"><p/></p></p></r>' }, ["a.xml"], async (studio) => {
    const yaml = 'tree: {r/p: {$loop: parts, "@x": x, "@y": y, p: {$like: parts}}}';
    assert.deepEqual((await nodesOf(studio, yaml)).slice(0, 5), [
      "r 1",
      "r/p 3",
      "r/p/@x 1",
      "r/p/@y added",
      "r/p/p 2",
    ]);
  }));

test("wildcards, alternatives, descendants and the inside of mixed text are not taken for added nodes", () =>
  withStudio({ "a.xml": "<r><a><v>1</v></a><b><v>2</v></b><t>so <i>it</i></t></r>" }, ["a.xml"], async (studio) => {
    const yaml = 'tree: {r: {$loop: r, a|b: {$loop: ab, v: v}, "*": {$loop: all}, //v: {$loop: vs}, t/i: i}}';
    const nodes = await nodesOf(studio, yaml);
    assert.deepEqual(nodes.slice(5, 11), ["r/t 1", "r/t/i 0", "r/a|b 2", "r/a|b/v 2", "r/* 3", "r/*/v 2"]);
    assert.equal(nodes.at(-1), "r///v 2");
  }));

test("an identifier is offered as text, as inference types it", () =>
  withStudio({ "a.xml": '<r id="7" qty="7"><Account value="7"/></r>' }, ["a.xml"], async (studio) => {
    await nodesOf(studio, "");
    const { roots } = await answerTo<Outline>(studio, "outline", { yaml: "" });
    const types = walk(itemsOf(roots, new Set())).flatMap(({ step, type }) => (step.startsWith("@") ? [type] : []));
    assert.deepEqual(types, ["text", "integer", "text"]);
  }));

const xsd = (body: string) => `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">${body}</xs:schema>`;

test("an element of an abstract type offers what its derived types have", () => {
  const schema = xsd(`<xs:element name="r" type="Any"/><xs:complexType name="Any" abstract="true"/>
    <xs:complexType name="Box"><xs:complexContent><xs:extension base="Any"><xs:attribute name="side"/></xs:extension>
    </xs:complexContent></xs:complexType>`);
  return withStudio({ "a.xsd": schema }, ["a.xsd"], async (studio) => {
    assert.deepEqual(await nodesOf(studio, ""), ["r 0", "r/@xsi:type 0", "r/@side 0"]);
  });
});

test("a search finds a name under each element of one type, beyond what was sent so far", () => {
  const wide = Array.from({ length: 700 }, (_, index) => `e${index}`);
  const dtd = `<!ELEMENT r (from, to, ${wide.join()})> ${wide.map((name) => `<!ELEMENT ${name} EMPTY>`).join("")}
    <!ELEMENT from (bank)> <!ELEMENT to (bank)> <!ELEMENT bank (iban)> <!ELEMENT iban (#PCDATA)>`;
  return withStudio({ "a.dtd": dtd }, ["a.dtd"], async (studio) => {
    const { roots } = await answerTo<Outline>(studio, "outline", { search: "IBAN" });
    const found = walk(itemsOf(roots, new Set())).filter(({ step }) => step === "iban");
    assert.deepEqual(
      found.map(({ path }) => path.join("/")),
      ["r/from/bank/iban", "r/to/bank/iban"],
    );
  });
});

test("the command names a folder whose files are named after the tables", () =>
  withStudio({ "in/a.csv": "k\n1\n", "in/b.csv": "k,v\n1,x\n" }, ["m.yaml", "in"], async (studio) => {
    const yaml = 'tree: {r/a: {$loop: a, $key: k, "@k": k, b: {$loop: b, $column: v}}}';
    const { command } = await answerTo<Preview>(studio, "preview", { yaml, direction: "build" });
    assert.equal(command, "xmlmap build in/ -m m.yaml -o out.xml");
  }));

const schemas = {
  "a.xsd": [
    xsd('<xs:include schemaLocation="part"/>'),
    (value: string) =>
      xsd(`<xs:element name="r"><xs:complexType>
    <xs:attribute name="v" fixed="${value}"/></xs:complexType></xs:element>`),
  ],
  "a.dtd": [
    '<!ENTITY % part SYSTEM "part"> %part;',
    (value: string) => `<!ELEMENT r EMPTY> <!ATTLIST r v (${value}) #IMPLIED>`,
  ],
} as const;

for (const [name, [schema, part]] of Object.entries(schemas)) {
  test(`a change to a file that ${name} takes in is noticed`, () =>
    withStudio({ [name]: schema, part: part("one"), "t.csv": "v\none\n" }, ["t.csv"], async (studio) => {
      const request = { yaml: `{schema: ${name}, tree: {r: {$loop: t, "@v": v}}}`, direction: "build" };
      const faults = async () => (await answerTo<Preview>(studio, "preview", request)).faults.length;
      assert.equal(await faults(), 0);
      studio.write("part", part("another"));
      assert.equal(await faults(), 1);
    }));
}

/** Each input as its code, and its fields as "heading=example". */
function inputsIn(text: string, request: object = {}): Promise<string[]> {
  let inputs: Outline["inputs"] = [];
  return withStudio({ "t.csv": text }, ["t.csv"], async (studio) => {
    ({ inputs } = await answerTo<Outline>(studio, "outline", { direction: "build", ...request }));
  }).then(() =>
    inputs.map(({ code, fields }) =>
      [code ?? [], ...fields.map((one) => `${one.heading}=${one.examples[0]}`)].flat().join(" "),
    ),
  );
}

test("titles above a header are passed over, whatever delimiters they hold", async () => {
  const table = "id;name;price\n1;Axe;1,50\n2;Saw;3,00\n";
  for (const titles of [
    "",
    "Stock\n\n",
    "Stock, March 2027\n",
    "Stock;;\nAs of;2027-01-04;\n;;\n",
    "Report;2027\n",
    "Item;;Sale\n",
  ]) {
    assert.deepEqual(await inputsIn(titles + table), ["id=1 name=Axe price=1,50"], titles);
  }
});

const underFullTitle = "As of,2027-01-04\nid,name\n1,Axe\n";

test("the header is the line that the engine finds by the mapping's columns", async () => {
  const yaml = "tree: {r/item: {$loop: t, name: name}}";
  assert.deepEqual(await inputsIn(underFullTitle, { yaml }), ["id=1 name=Axe"]);
});

test("the user can say which line is the header", async () => {
  const readings = { "t.csv": { layout: { kind: "header", header: 1, codeWidth: 0 } } };
  assert.deepEqual(await inputsIn(underFullTitle, { readings }), ["id=1 name=Axe"]);
});

test("records are told from a table under a title", async () => {
  assert.deepEqual(await inputsIn("10,A\n20,x,y\n10,B\n90\n"), ["10 field 1=A", "20 field 1=x field 2=y", "90"]);
});

test("a query in the mapping of a lookup waits too", () => {
  const joining = (lookup: string) => `tree: {r/v: {$loop: t, $column: v}}
lookups: {other: ${lookup}}
tables: {t: {flatten: {join: [{lookup: other, by: {v: v}}]}}}`;
  const files = { "a.xml": "<r><v>1</v></r>", "inner.yaml": joining("{database: a.db, query: select v from t}") };
  return withStudio(files, ["a.xml"], async (studio) => {
    const yaml = joining("{file: a.xml, mapping: inner.yaml}");
    const { waiting } = await answerTo<{ waiting: Query[] }>(studio, "preview", { yaml });
    assert.deepEqual(
      waiting.map(({ database }) => database),
      ["a.db"],
    );
  });
});

test("a record type that first comes after megabytes is found, with examples", () => {
  const text = `H,bank\n${lines(120_000, (number) => `D,${number},x`)}T,120000\n`;
  return withStudio({ "t.txt": text }, ["t.txt"], async (studio) => {
    const outline = () => answerTo<Outline>(studio, "outline", { direction: "build" });
    await eventually(async () => (await outline()).scan.done, true);
    const types = (await outline()).inputs.map(({ code, fields }) => `${code} ${fields[0]?.examples[0]}`);
    assert.deepEqual(types, ["H bank", "D 1", "T 120000"]);
  });
});

test("a table is not given the first of several files that have its columns", () =>
  withStudio({ "jan.csv": "v\n1\n", "feb.csv": "v\n2\n" }, ["jan.csv", "feb.csv"], async (studio) => {
    const request = { yaml: "tree: {r/v: {$loop: sales, $column: v}}", direction: "build" };
    const readers = async (sources: object) =>
      (await answerTo<Outline>(studio, "outline", { ...request, sources })).inputs.map(({ table }) => table);
    assert.deepEqual(await readers({}), [undefined, undefined]);
    assert.deepEqual(await readers({ sales: "feb.csv" }), [undefined, "sales"]);
  }));

test("roots of one name that are no versions of each other have different steps", () => {
  const files = { "a.xml": '<r xmlns="urn:one"><a>1</a></r>', "b.xml": '<r xmlns="urn:two"><b>1</b></r>' };
  return withStudio(files, ["a.xml", "b.xml"], async (studio) => {
    assert.deepEqual(await nodesOf(studio, ""), ["r 1", "r/a 1", "two:r 1", "two:r/two:b 1"]);
  });
});
