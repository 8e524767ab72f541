// The other direction: the fields of open files go onto the nodes of the tree.

import { isMap, Scalar } from "yaml";

import type { Field, Input, Table } from "../api";
import { change } from "../change";
import { columnWishes, isElement, isWithin, lineage, loopAround, nameFrom, takeName, type Item } from "../items";
import { itemAt, notice, outline } from "../state";
import { takenColumnNames, typedName } from "./columns";
import { listOf, pairOf, put, textsOf, type Draft } from "./draft";
import { flowMap, listColumns, listEntry, removeFromList, skippedEntry, tableNamed } from "./lists";
import { addKey, makeLoop, takenTableNames } from "./nodes";

export const titleOf = (input: Input): string =>
  input.table ?? (input.code === undefined ? input.stem : `Record ${input.code}`);

/** As it is in the latest outline. */
const current = (input: Input): Input | undefined =>
  outline.value.inputs.find(({ source, code }) => source === input.source && code === input.code);

const hasKey = (table: Table): boolean =>
  table.columns.some((column) => column.key && column.maker && column.owner === table.name);

/** If the parent has no key and shares just one column with this file, that links the two. */
function linkToParent(draft: Draft, input: Input, item: Item): void {
  const loop = loopAround(item.parent);
  const parent = tableNamed(loop?.loop);
  if (!loop || !parent || hasKey(parent)) return;
  const [shared, ...others] = parent.columns.filter(
    ({ name, maker }) => maker && input.fields.some(({ heading }) => heading === name),
  );
  if (!shared || others.length > 0) return;
  addKey(draft, loop, shared.name);
  notice.value = { text: `${shared.name} is in both tables, so it is now the key of ${parent.name}.` };
}

const quoted = (text: string): Scalar => Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });

/** Writes down how the table `name` is told from other lines, and that its fields go by position. */
function describeLines(draft: Draft, { code, layout, fields }: Input, name: string): void {
  const delimiter = quoted(layout?.delimiter ?? ",");
  if (layout?.kind === "records" && !draft.find("text", "delimiter"))
    put(draft.section("text"), "delimiter", delimiter);
  if (layout?.kind === "plain") put(draft.section("tables", name), "text", flowMap({ header: "false", delimiter }));
  if (code !== undefined) put(draft.section("tables", name), "record", quoted(code));
  const list = Object.assign(listOf([]), { flow: layout?.kind !== "fixed" });
  list.items = fields.map(({ width }) => skippedEntry(width));
  put(draft.section("tables", name), "columns", list);
}

/** A value outside the loop, in an element that repeats around both, is one that rows are gathered by. */
function groupBy(draft: Draft, value: Item | undefined, loop: Item | undefined): void {
  if (!value || !loop || isWithin(value.path, loop.path)) return;
  const around = lineage(value).find((outer) => outer.repeats && isWithin(loop.path, outer.path));
  if (!around || draft.directive(around.path, "$loop") || draft.directive(around.path, "$group")) return;
  draft.set(around.path, "$group", "true");
  notice.value = { text: `Rows with the same ${value.step} now share one ${around.step}.` };
}

function moveLoop(draft: Draft, table: Table, item: Item): void {
  makeLoop(draft, item, table.name);
  draft.unset(table.path, "$loop", "$key", "$whole", "$keep-parent");
  for (const column of table.columns) groupBy(draft, itemAt(column.path), item);
}

/** Each row of the input becomes one such element. */
export function loopOver(draft: Draft, input: Input, item: Item): void {
  if (!isElement(item)) throw new Error("A table goes onto the element that is written once for each row.");
  if (item.loop) throw new Error(`${item.step} is written for the rows of ${item.loop} already.`);
  const table = tableNamed(input.table);
  if (table) return moveLoop(draft, table, item);
  const name = takeName(takenTableNames(), [input.code === undefined ? input.stem : nameFrom(item.step)]);
  makeLoop(draft, item, name);
  if (input.byPosition) describeLines(draft, input, name);
  else linkToParent(draft, input, item);
}

/** Cuts a fixed-width field that no column reads. What `widths` leave is one more. */
export function splitField(draft: Draft, table: Table, index: number, whole: number, widths: number[]): void {
  const rest = widths.reduce((left, width) => left - width, whole);
  const { items } = listColumns(draft, table);
  if (rest < 0 && index + 1 < items.length) throw new Error(`The widths add up to more than this field's ${whole}.`);
  items.splice(index, 1, ...[...widths, ...(rest > 0 ? [rest] : [])].map(skippedEntry));
}

/** Lines with a code that no table has are bad rows, unless they count as comments. */
export function passOver(draft: Draft, { code = "", layout }: Input): void {
  const start = layout?.kind === "records" ? code + layout.delimiter : code;
  const list = listOf([]);
  list.items = [...textsOf(draft.find("text", "comment")), start].map(quoted);
  put(draft.section("text"), "comment", list);
}

export function setEncoding(draft: Draft, encoding: string): void {
  if (encoding) put(draft.section("text"), "encoding", encoding);
  else if (pairOf(draft.find("text"), "encoding")) draft.remove("text", "encoding");
}

/** Makes the nth field of the input the column `name`. */
function readAs(draft: Draft, table: Table, input: Input, index: number, name: string): void {
  const heading = input.fields[index]?.heading ?? "";
  if (!input.byPosition && !table.listed && heading.toLowerCase() === name.toLowerCase()) return;
  const list = listColumns(draft, table);
  removeFromList(list, table, name);
  if (!input.byPosition) return void list.items.push(listEntry(heading, name));
  while (list.items.length < input.fields.length) list.items.push(skippedEntry());
  const entry = list.items[index];
  if (isMap(entry)) put(entry, "name", name);
  else list.items[index] = new Scalar(name);
}

function mapField(draft: Draft, input: Input, index: number, item: Item): void {
  const [table, field] = [tableNamed(input.table), input.fields[index]];
  if (!table || !field) throw new Error(`No table reads ${input.source}.`);
  const column = table.columns[field.column ?? -1];
  const loop = loopAround(item);
  const isOuter = loop !== undefined && lineage(itemAt(table.path)?.parent).includes(loop);
  draft.use(item);
  if (column?.path) {
    if (item.column !== column.name) draft.set(item.path, "$ref", column.name);
    return;
  }
  if (loop && loop.loop !== table.name && !(isOuter && item.column && input.code === undefined)) {
    throw new Error(
      `${item.step} is written for the rows of ${loop.loop}. Drop ${field.heading} inside ${table.path.at(-1)}.`,
    );
  }
  const taken = input.byPosition ? takenColumnNames() : new Set(table.columns.map(({ name }) => name));
  const name =
    item.column ?? column?.name ?? takeName(taken, input.byPosition ? columnWishes(item) : [nameFrom(field.heading)]);
  if (!item.column) draft.set(item.path, "$column", typedName(name, item.type));
  if (!column) readAs(draft, table, input, index, name);
  if (isOuter) addKey(draft, loop, name);
  else groupBy(draft, item, itemAt(table.path));
}

function loopNear(draft: Draft, input: Input, item: Item): void {
  if (input.table) return;
  const around = lineage(itemAt(item.path));
  const loop = around.find((outer) => outer.loop ?? outer.repeats) ?? around.at(-1);
  if (!loop || loop.loop)
    throw new Error(`First drag the heading ${titleOf(input)} onto the element that repeats for its rows.`);
  notice.value = {
    text: `Each row is now one ${loop.step}. To change that, drag the table's heading onto an element.`,
  };
  loopOver(draft, input, loop);
}

/** The first field of an input also makes its loop, on the nearest element that repeats. */
export async function dropField(input: Input, field: Field, item: Item): Promise<void> {
  if (!item.holdsText) throw new Error(`${item.step} holds other nodes. Drop ${field.heading} on one of those.`);
  if (!input.table) await change((draft) => loopNear(draft, current(input) ?? input, item));
  await change((draft) =>
    mapField(draft, current(input) ?? input, input.fields.indexOf(field), itemAt(item.path) ?? item),
  );
}
