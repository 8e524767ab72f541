// The other direction: the fields of open files go onto the nodes of the tree.

import { Scalar } from "yaml";

import type { Input, Table } from "../api";
import { columnWishes, isElement, isWithin, lineage, loopAround, nameFrom, takeName, type Item } from "../items";
import { itemAt, notice, outline, readings, sources } from "../state";
import { takenColumnNames, typedName, unsetColumn } from "./columns";
import { listOf, pairOf, put, textsOf, type Draft } from "./draft";
import { readAs, readerOf } from "./fields";
import { inputOf, listColumns, skippedEntry, tableNamed } from "./lists";
import { makeLoop, takenTableNames, valueDirectives } from "./nodes";
import { isUnwrittenKey, nameWithin } from "./parents";

const quoted = (text: string): Scalar => Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });

/** Where the settings of a table's file are. The record types of one file share the mapping's. */
export const textKeysOf = (table: string, isRecord: boolean): string[] =>
  isRecord ? ["text"] : ["tables", table, "text"];

/** An empty value takes its key away. */
export function setText(draft: Draft, keys: string[], settings: Record<string, string>): void {
  for (const [key, value] of Object.entries(settings)) {
    if (value) put(draft.section(...keys), key, /^[\w-]+$/.test(value) ? value : quoted(value));
    else if (pairOf(draft.find(...keys), key)) draft.remove(...keys, key);
  }
}

/** Writes down what was chosen for the file, how the table `name` is told from other lines, and where its fields are. */
function describeLines(draft: Draft, { source, code, layout, fields, byPosition }: Input, name: string): void {
  const keys = textKeysOf(name, code !== undefined);
  const isFirst = !outline.value.inputs.some((input) => input.source === source && input.table);
  const found = {
    ...(layout?.kind === "plain" && { header: "false" }),
    ...(byPosition && layout?.kind !== "fixed" && { delimiter: layout?.delimiter ?? "," }),
  };
  const chosen = Object.entries(readings.value[source]?.text ?? {}).filter(([, value]) => value);
  if (isFirst) setText(draft, keys, { ...found, ...Object.fromEntries(chosen) });
  if (code !== undefined) put(draft.section("tables", name), "record", quoted(code));
  if (!byPosition) return;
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

/** True for a loop that has no input yet, and that this one can be given to. */
export const awaitsInput = (item: Item, input: Input): boolean =>
  !!item.loop && !inputOf(item.loop) && !tableNamed(item.loop)?.summarizes && !input.table && input.code === undefined;

/** Each row of the input becomes one such element. */
export function loopOver(draft: Draft, input: Input, item: Item): void {
  if (!isElement(item)) throw new Error("A table goes onto the element that is written once for each row.");
  if (item.loop && !awaitsInput(item, input))
    throw new Error(`${item.step} is written for the rows of ${item.loop} already.`);
  const table = tableNamed(input.table);
  if (table) return moveLoop(draft, table, item);
  const name = item.loop ?? takeName(takenTableNames(), [input.code === undefined ? input.stem : nameFrom(item.step)]);
  sources.value = { ...sources.value, [name]: input.source };
  if (input.sheet && name !== input.stem) put(draft.section("tables", name), "sheet", input.sheet);
  if (item.loop) return;
  makeLoop(draft, item, name);
  describeLines(draft, input, name);
}

/** Cuts a fixed-width field that no column reads. What `widths` leave is one more. */
export function splitField(draft: Draft, table: Table, index: number, whole: number, widths: number[]): void {
  const rest = widths.reduce((left, width) => left - width, whole);
  const { items } = listColumns(draft, table);
  if (rest < 0 && index + 1 < items.length) throw new Error(`The widths add up to more than this field's ${whole}.`);
  items.splice(index, 1, ...[...widths, ...(rest > 0 ? [rest] : [])].map(skippedEntry));
}

/** Lines with a code that no table has are bad rows, unless they count as comments. */
export function passOver(draft: Draft, { source, code, starts = [] }: Input): void {
  const others = outline.value.inputs.filter((other) => other.source === source && other.code !== code);
  const hidden = others.find((other) => other.starts?.some((line) => starts.some((start) => line.startsWith(start))));
  if (hidden) throw new Error(`The lines of record ${hidden.code} begin in the same way, and would go too.`);
  const list = listOf([]);
  list.items = [...textsOf(draft.find("text", "comment")), ...starts].map(quoted);
  put(draft.section("text"), "comment", list);
}

/** The field takes the place of whatever the item has held. */
export function mapField(draft: Draft, input: Input, heading: string, item: Item): void {
  const { table, column } = readerOf(input, heading);
  const loop = loopAround(item);
  draft.named.push(table.name);
  draft.use(item);
  if (column?.path && isUnwrittenKey(column) && loop?.loop === column.owner && !item.column) {
    draft.set(item.path, "$column", typedName(column.name, item.type));
    unsetColumn(draft, column);
  } else if (column?.path) {
    if (item.column === column.name) return;
    if (item.column) throw new Error(`${item.step} holds ${item.column}. Remove that first.`);
    draft.set(item.path, "$ref", nameWithin(table, column.owner, column.name));
    return draft.unset(item.path, ...valueDirectives.filter((directive) => directive !== "$ref"));
  } else if (loop && loop.loop !== table.name) {
    throw new Error(
      `${item.step} is written for the rows of ${loop.loop}. Drop ${heading} inside ${table.path.at(-1)}.`,
    );
  } else {
    const name = item.column ?? column?.name ?? newColumnName(table, input, heading, item);
    if (!item.column) draft.set(item.path, "$column", typedName(name, item.type));
    if (column?.name !== name) readAs(draft, input, heading, name);
    groupBy(draft, item, itemAt(table.path));
  }
  draft.unset(item.path, ...valueDirectives);
}

function newColumnName(table: Table, input: Input, heading: string, item: Item): string {
  if (input.byPosition) return takeName(takenColumnNames(), columnWishes(item));
  return takeName(new Set(table.columns.map(({ name }) => name)), [
    nameFrom(heading),
    `${table.name}_${nameFrom(heading)}`,
  ]);
}
