// The page's edit functions, without the page: chosen edits, and seeded series of random ones.

import assert from "node:assert/strict";
import { test } from "node:test";

import type { Outline, Preview, Table } from "../page/api";
import { applyEdit, type Edited } from "../page/edit/apply";
import { moveColumn, removeColumn, setFilter, updateColumn } from "../page/edit/columns";
import type { Draft } from "../page/edit/draft";
import { addColumns, removeTable, renameTable, toggleKeys, toggleLoops } from "../page/edit/nodes";
import { walk, type Item } from "../page/items";
import { itemAt, itemsById, outline } from "../page/state";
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
  constructor(private readonly studio: Studio) {}

  async start(yaml: string): Promise<this> {
    await eventually(async () => (await answerTo<Outline>(this.studio, "outline", { yaml })).scan.done, true);
    outline.value = await answerTo<Outline>(this.studio, "outline", { yaml: (this.yaml = yaml) });
    return this;
  }

  async edit(edit: (draft: Draft) => void): Promise<Edited> {
    const edited = await applyEdit(this.yaml, edit, async (yaml) => {
      const { status, body } = await call(this.studio, "outline", { yaml, direction: "flatten" });
      if (status !== 200) throw new Error(body);
      return JSON.parse(body) as Outline;
    });
    [this.yaml, outline.value] = [edited.yaml, edited.outline];
    return edited;
  }

  async rows(): Promise<Record<string, string[]>> {
    if (outline.value.tables.length === 0) return {};
    const { tables = [], rejectCount } = await answerTo<Preview>(this.studio, "preview", { yaml: this.yaml });
    this.hasBadRows = rejectCount > 0;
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
    await it.edit((draft) => removeColumn(draft, table("order"), column("order", "shop")));
    await it.edit((draft) => removeTable(draft, table("order"), item("shop/order")));
    assert.deepEqual(await it.rows(), { line, fees });
  }));

test("a loop that is switched off and on has its filter and its list again", () =>
  editing(async (it) => {
    const before = await it.rows();
    for (let time = 0; time < 2; ++time) await it.edit((draft) => toggleLoops(draft, [item("shop/order/line")]));
    assert.deepEqual(await it.rows(), before);
  }));

function randomEdit(next: (count: number) => number, step: number): (draft: Draft) => void {
  const pick = <T>(all: T[]): T => found(all[next(all.length)]);
  const items = [...itemsById.value.values()];
  if (outline.value.tables.length === 0) return (draft) => addColumns(draft, [pick(items)]);
  const one = pick(outline.value.tables);
  const some = pick(one.columns);
  const name = pick([`name${step}`, "sku", "note"]);
  return pick<(draft: Draft) => void>([
    (draft) => addColumns(draft, [pick(items)]),
    (draft) => toggleLoops(draft, [pick(items.filter(({ repeats }) => repeats))]),
    (draft) => toggleKeys(draft, [pick(items.filter(({ holdsText }) => holdsText))]),
    (draft) => moveColumn(draft, one, next(one.columns.length), next(one.columns.length)),
    (draft) => removeColumn(draft, one, some),
    (draft) => removeTable(draft, one, itemAt(one.path)),
    (draft) => renameTable(draft, one, `table${step}`),
    (draft) =>
      updateColumn(draft, one, some, { name: one.names.includes(name) ? `name${step}` : name, type: some.type }),
    (draft) => setFilter(draft, one, next(2) === 0 ? "" : `${some.name} is not null`),
  ]);
}

test("random edits keep the comments, the links, and the rows of tables that they neither name nor report", () =>
  withStudio(files, ["a.xml"], async (studio) => {
    let [seed, accepted] = [1, 0];
    const next = (count: number) => (seed = (seed * 48271) % 2147483647) % count;
    for (let round = 0; round < 20; ++round) {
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
        assert.deepEqual(commentsOf(it.yaml), commentsOf(mapping), context);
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
          if (!isInside && !isReported) assert.deepEqual(after[old.name], rows[old.name], context);
          const lacks = ({ links, columns }: Table) =>
            links.filter((name) => !columns.some((one) => one.name === name));
          if (now && !named.includes(old.name)) assert.ok(lacks(now).length <= lacks(old).length, context);
        }
      }
    }
    assert.ok(accepted > 80, `${accepted} edits were accepted`);
  }));
