// The page's edit functions, without the page: chosen edits, and seeded series of random ones.

import assert from "node:assert/strict";
import { test } from "node:test";

import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";

import type { Direction, Outline, Preview, Table } from "../page/api";
import { applyEdits, type Edited } from "../page/edit/apply";
import { addComputed, moveColumns, removeColumns, setFilter, updateColumn } from "../page/edit/columns";
import type { Edit } from "../page/edit/draft";
import { listNamedFields } from "../page/edit/fields";
import { mapField, setText, textKeysOf } from "../page/edit/inputs";
import {
  addColumns,
  addColumnsTo,
  moveNode,
  removeTable,
  setValue,
  toggleIgnored,
  toggleKeys,
  toggleLoops,
} from "../page/edit/nodes";
import { link } from "../page/edit/parents";
import { renameTable } from "../page/edit/renames";
import { addSummary, loopOverSummary, setAssertion } from "../page/edit/totals";
import { isElement, walk, type Item } from "../page/items";
import { direction, itemAt, itemsById, outline, sources } from "../page/state";
import { answerTo, call, eventually, withStudio, type Studio } from "./support";

const order = (id: number) =>
  `<order id="${id}"><note>n${id}</note><day>${id}</day>` +
  [1, 2].map((qty) => `<line><sku>s${id}${qty}</sku><qty>${qty}</qty><tag>t${qty}</tag><tag>u</tag></line>`).join("") +
  "</order>";
const files = { "a.xml": `<shop name="N"><fee>1</fee><fee>2</fee>${[1, 2, 3].map(order).join("")}</shop>` };

const mapping = `# opening
tree:
  shop:
    "@name":   shop       # aligned
    fee: {$loop: fees,    # inside braces
          $column: fee}
    order:
      # above the loop
      $loop: order
      $key: id            # on the key
      "@id": id
      note: note          # on a column
      line:
        $loop: line
        sku: sku
        qty: qty integer

tables:   # on the tables
  line:
    columns: [id, note,   # in a list
              sku, qty]
    flatten: {where: note <> 'n2'}
# closing
`;

/** A mapping that is edited as the page does it. */
class Editing {
  yaml = "";
  hasBadRows = false;
  constructor(
    private readonly studio: Studio,
    private readonly way: Direction = "flatten",
  ) {}

  private drawing = (yaml: string) => ({ yaml, direction: this.way, sources: sources.value });
  preview = () => answerTo<Preview>(this.studio, "preview", this.drawing(this.yaml));

  async start(yaml: string): Promise<this> {
    [this.yaml, direction.value, sources.value] = [yaml, this.way, {}];
    await eventually(async () => (await answerTo<Outline>(this.studio, "outline", this.drawing(yaml))).scan.done, true);
    outline.value = await answerTo<Outline>(this.studio, "outline", this.drawing(yaml));
    return this;
  }

  async edit(edit: Edit): Promise<Edited> {
    const edited = await applyEdits(this.yaml, [edit], async (yaml) => {
      const { status, body } = await call(this.studio, "outline", this.drawing(yaml));
      if (status !== 200) throw new Error(body);
      return JSON.parse(body) as Outline;
    });
    [this.yaml, outline.value] = [edited.yaml, edited.outline];
    return edited;
  }

  async rows(): Promise<Record<string, string[]>> {
    if (outline.value.tables.length === 0) return {};
    const { tables = [], rejects } = await this.preview();
    this.hasBadRows = rejects.length > 0;
    return Object.fromEntries(tables.map(({ name, rows }) => [name, rows.map(({ cells }) => cells.join())]));
  }
}

function found<T>(value: T | undefined): T {
  assert.ok(value !== undefined);
  return value;
}
const table = (name: string): Table => found(outline.value.tables.find((one) => one.name === name));
const column = (of: string, name: string) => found(table(of).columns.find((one) => one.name === name));
const headings = (of: string): string =>
  table(of)
    .columns.map(({ heading }) => heading)
    .join();
const item = (path: string): Item => found(itemAt(path.split("/")));
const commentsOf = (yaml: string): string[] => (yaml.match(/#.*/g) ?? []).sort();

/** The text of each entry that has a scalar or a `{…}` or `[…]`, by its keys and its meaning. */
function entryTexts(yaml: string, node: unknown = parseDocument(yaml).contents, keys = ""): [string, string][] {
  return (isMap(node) ? node.items : []).flatMap(({ key, value }): [string, string][] => {
    if (!isScalar(key) || !isNode(value)) return [];
    const [path, isInline] = [`${keys}/${key.source}`, isMap(value) || isSeq(value) ? value.flow : true];
    const own: [string, string] = [`${path} ${JSON.stringify(value)}`, yaml.slice(key.range?.[0], value.range?.[1])];
    return [...(isInline ? [own] : []), ...entryTexts(yaml, value, path)];
  });
}

/** Every comment stays, and whatever means the same as before has the same bytes. */
function assertKeepsText(before: string, after: string): void {
  const [context, texts] = [`${before}\nbecame\n${after}`, new Map(entryTexts(after))];
  assert.deepEqual(commentsOf(after), commentsOf(before), context);
  for (const [entry, text] of entryTexts(before)) assert.equal(texts.get(entry) ?? text, text, context);
}

const editing = (work: (editing: Editing) => Promise<void>) =>
  withStudio(files, ["a.xml"], async (studio) => work(await new Editing(studio).start(mapping)));

test("a rename changes only the words that it must, and keeps another table's meaning", () =>
  editing(async (it) => {
    const before = await it.rows();
    await it.edit((draft) =>
      updateColumn(draft, table("order"), column("order", "note"), { name: "sku", type: "text" }),
    );
    const expected = mapping
      .replace("note: note ", "note: sku ")
      .replace("[id, note,", "[id, {name: note, from: order.sku},")
      .replace("where: note", "where: order.sku");
    assert.equal(it.yaml, expected);
    assert.deepEqual(await it.rows(), before);
  }));

test("a list follows the keys, and the page says so", () =>
  editing(async (it) => {
    const { sideEffects } = await it.edit((draft) => toggleKeys(draft, [item("shop/order/@id")]));
    assert.equal(headings("line"), "order_row,id,note,sku,qty");
    assert.deepEqual(sideEffects, ["line gains order_row"]);
    await it.edit((draft) => addColumns(draft, [item("shop/order/line/tag")]));
    assert.equal(headings("line"), "line_row,order_row,id,note,sku,qty");
  }));

test("removing a table or a carried column leaves the other tables their columns", () =>
  editing(async (it) => {
    const { line, fees } = await it.rows();
    await it.edit((draft) => removeColumns(draft, table("order"), [column("order", "shop")]));
    await it.edit((draft) => removeTable(draft, table("order"), item("shop/order")));
    assert.deepEqual(await it.rows(), { line, fees });
  }));

test("a loop that is switched off and on has its filter and its list again", () =>
  editing(async (it) => {
    const before = await it.rows();
    for (let time = 0; time < 2; ++time) await it.edit((draft) => toggleLoops(draft, [item("shop/order/line")]));
    assert.deepEqual(await it.rows(), before);
  }));

function randomNumbers(): (count: number) => number {
  let seed = 1;
  return (count) => (seed = (seed * 48271) % 2147483647) % count;
}

function randomEdit(next: (count: number) => number, step: number): Edit {
  const pick = <T>(all: T[]): T => found(all[next(all.length)]);
  const items = [...itemsById.value.values()];
  if (outline.value.tables.length === 0) return (draft) => addColumns(draft, [pick(items)]);
  const one = pick(outline.value.tables);
  const some = pick(one.columns);
  const name = pick([`name${step}`, "sku", "note"]);
  return pick<Edit>([
    (draft) => addColumns(draft, [pick(items)]),
    (draft) => toggleLoops(draft, [pick(items.filter(({ repeats }) => repeats))]),
    (draft) => toggleKeys(draft, [pick(items.filter(({ holdsText }) => holdsText))]),
    (draft) => moveColumns(draft, one, [next(one.columns.length), next(one.columns.length)], next(one.columns.length)),
    (draft) => removeColumns(draft, one, [...new Set([some, pick(one.columns)])]),
    (draft) => addColumnsTo(draft, [pick(items)], one, "first"),
    (draft) => toggleIgnored(draft, [pick(items)]),
    (draft) =>
      addComputed(draft, one, {
        name: `total${step}`,
        type: "",
        expression: pick(["row_number()", ...one.totals.map((of) => `count(${of})`)]),
      }),
    (draft) =>
      addSummary(draft, one, {
        name: `summary${step}`,
        by: [some.name],
        isOfDocument: next(2) === 0,
        totals: { rows: `count(${one.name})` },
      }),
    (draft) =>
      setAssertion(
        draft,
        itemAt(one.path) ?? pick(items),
        "holds",
        "holds",
        next(3) === 0 ? "" : `${some.name} = ${some.name}`,
      ),
    (draft) => setText(draft, textKeysOf(one.name, false), { delimiter: pick(["", ";"]) }),
    (draft) => removeTable(draft, one, itemAt(one.path)),
    (draft) => renameTable(draft, one, `table${step}`),
    (draft) =>
      updateColumn(draft, one, some, { name: one.names.includes(name) ? `name${step}` : name, type: some.type }),
    (draft) => setFilter(draft, one, next(2) === 0 ? "" : `${some.name} is not null`),
  ]);
}

test("random edits keep the comments, the links, and the rows of tables that they neither name nor report", () =>
  withStudio(files, ["a.xml"], async (studio) => {
    const next = randomNumbers();
    let accepted = 0;
    for (let round = 0; round < 30; ++round) {
      const it = await new Editing(studio).start(mapping);
      for (let step = 0; step < 12; ++step) {
        const [yaml, tables, rows] = [it.yaml, outline.value.tables, await it.rows()];
        const edit = randomEdit(next, step);
        let named: string[] = [];
        const edited = await it
          .edit((draft) => (edit(draft), (named = draft.named)))
          .catch((error: unknown) => {
            assert.doesNotMatch(String(error), /fitted|TypeError|Assertion/, yaml);
          });
        if (!edited) continue;
        ++accepted;
        const context = `${yaml}\nbecame\n${it.yaml}`;
        assertKeepsText(yaml, it.yaml);
        // A group whose last loop was removed waits for another, and has no rows until then.
        const isIdle = (one: Item) => one.group && !walk(one.items).some(({ loop }) => loop);
        if ([...itemsById.value.values()].some(isIdle)) break;
        const after = await it.rows();
        // Without its loop, an element that repeats gives a column a second value, and the preview says so.
        if (it.hasBadRows) break;
        for (const old of tables) {
          const now = outline.value.tables.find(({ name }) => name === old.name);
          const isInside = tables.some(
            ({ name, path }) => named.includes(name) && path.every((s, i) => old.path[i] === s),
          );
          const isReported = edited.sideEffects.some((text) => text.startsWith(`${old.name} `));
          // A total or a summary follows the rows that it covers.
          const isTotal = old.totals.length > 0 && old.columns.some(({ expression }) => expression);
          if (!isInside && !isReported && !isTotal) assert.deepEqual(after[old.name], rows[old.name], context);
          const lacks = ({ links, columns }: Table) =>
            links.filter((name) => !columns.some((one) => one.name === name));
          if (now && !named.includes(old.name)) assert.ok(lacks(now).length <= lacks(old).length, context);
        }
      }
    }
    assert.ok(accepted > 80, `${accepted} edits were accepted`);
  }));

const inputs = {
  "orders.csv": "id,code,who\n1,A,Mill\n2,B,Inn\n",
  "lines.csv": "id,order_id,order_code,sku,qty\n1,2,B,of Inn,1\n2,1,A,of Mill,2\n",
};

const built = `# opening
tree:
  shop:
    order:
      $loop: orders       # on the loop
      $key: id
      "@id": id
      who: who            # on a column
      # above a key
      ref: {$value: none}
      line:
        $loop: lines
        sku: sku          # inside
        spare: {}
    sums: {}
tables:
  lines:
    columns: [{name: order_id, from: id}, sku]   # the link
`;

function randomBuildEdit(next: (count: number) => number, step: number): Edit {
  const pick = <T>(all: T[]): T => found(all[next(all.length)]);
  const [orders, lines] = [found(outline.value.inputs[0]), found(outline.value.inputs[1])];
  const input = pick([orders, lines]);
  const [one, { heading }] = [table(input.table ?? ""), pick(input.fields)];
  const spare = item(pick(["shop/order/ref", "shop/order/line/spare"]));
  const elements = item("shop/order").items.filter(isElement);
  const [ours, theirs] = pick([
    ["order_id", "id"],
    ["order_code", "code"],
  ] as const);
  const some = pick(one.columns.filter(({ maker, owner }) => maker && owner === one.name));
  return pick<Edit>([
    (draft) =>
      link(
        draft,
        { input: lines, heading: ours },
        { input: orders, heading: theirs },
        pick(["instead", "also"] as const),
      ),
    (draft) => mapField(draft, input, heading, spare),
    (draft) => setValue(draft, spare, "$compute", "row_number()"),
    (draft) => moveNode(draft, pick(elements), pick(elements)),
    (draft) => (listNamedFields(draft, one, heading), setFilter(draft, one, `${heading} is not null`)),
    (draft) => renameTable(draft, one, `table${step}`),
    (draft) => updateColumn(draft, one, some, { name: `name${step}`, type: some.type, format: "" }),
    (draft) => loopOverSummary(draft, item("shop/sums"), one, []),
    (draft) => setText(draft, textKeysOf(one.name, false), { ragged: pick(["", "true"]) }),
  ]);
}

test("random edits for build keep the comments, and each line under its own order", () =>
  withStudio(inputs, Object.keys(inputs), async (studio) => {
    const next = randomNumbers();
    let accepted = 0;
    for (let round = 0; round < 15; ++round) {
      const it = await new Editing(studio, "build").start(built);
      for (let step = 0; step < 10; ++step) {
        const yaml = it.yaml;
        const edited = await it.edit(randomBuildEdit(next, step)).catch((error: unknown) => {
          assert.doesNotMatch(String(error), /fitted|TypeError|Assertion/, yaml);
        });
        if (!edited) continue;
        ++accepted;
        const context = `${yaml}\nbecame\n${it.yaml}`;
        assertKeepsText(yaml, it.yaml);
        const { xml = "" } = await it.preview().catch((error: unknown) => assert.fail(`${context}${String(error)}`));
        const orders = xml.split("<order").slice(1);
        const pairs = orders.map((order) => [/<who>(.*)</.exec(order)?.[1], /<sku>of (.*)</.exec(order)?.[1]].join());
        assert.deepEqual(pairs, ["Mill,Mill", "Inn,Inn"], context);
      }
    }
    assert.ok(accepted > 80, `${accepted} edits were accepted`);
  }));
