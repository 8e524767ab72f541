// Which column reads which field of an input.

import { isMap, Scalar } from "yaml";

import type { Field, Input, Table } from "../api";
import { nameFrom, takeName } from "../items";
import { outline } from "../state";
import { pairOf, put, textOf, type Draft } from "./draft";
import { inputOf, listColumns, listEntry, removeEntry, skippedEntry, sourceOf, tableNamed } from "./lists";

export const titleOf = (input: Input): string =>
  input.table ?? (input.code === undefined ? input.stem : `Record ${input.code}`);

/** As it is in the latest outline. */
export const current = (input: Input): Input =>
  outline.value.inputs.find(({ source, code }) => source === input.source && code === input.code) ?? input;

/** The field with this heading, its table, and the column that reads it, if any. */
export function readerOf(input: Input, heading: string) {
  const { table: name, fields, source } = current(input);
  const [table, field] = [tableNamed(name), fields.find((one) => one.heading === heading)];
  if (!table || !field) throw new Error(`No table reads ${heading} of ${source}.`);
  return { table, field, column: table.columns[field.column ?? -1] };
}

/** Makes the field fill the column `from`, which may be written TABLE.NAME. */
export function readAs(draft: Draft, input: Input, heading: string, from: string): void {
  const { table, field } = readerOf(input, heading);
  const isFoundAnyway = heading.toLowerCase().replaceAll(" ", "_") === from.toLowerCase();
  if (!input.byPosition && !draft.find("tables", table.name, "columns") && isFoundAnyway) return;
  const list = listColumns(draft, table);
  removeEntry(list, table, (entry) => textOf(sourceOf(entry)) === from);
  if (!input.byPosition) {
    const headingOf = (entry: unknown) => textOf(isMap(entry) ? pairOf(entry, "name")?.value : entry).toLowerCase();
    const taken = [heading, table.columns[field.column ?? -1]?.heading].map((one) => one?.toLowerCase());
    list.items = list.items.filter((entry) => ![...taken, "_"].includes(headingOf(entry)));
    return void list.items.push(listEntry(heading, from));
  }
  const { fields } = current(input);
  while (list.items.length < fields.length) list.items.push(skippedEntry());
  const entry = list.items[fields.indexOf(field)];
  if (isMap(entry)) put(entry, "name", from);
  else list.items[fields.indexOf(field)] = new Scalar(from);
}

/** The fields of the table's input that no column reads, by the names that an expression can give them. */
export function unreadFields(table: Table | undefined): Map<string, Field> {
  const taken = new Set(table?.names);
  const fields = inputOf(table?.name)?.fields.filter(({ column }) => column === undefined) ?? [];
  const wishes = ({ heading }: Field) => [nameFrom(heading), `${table?.name}_${nameFrom(heading)}`];
  return new Map(fields.map((field) => [takeName(taken, wishes(field)), field]));
}

/** An expression can read only the fields that its table lists. */
export function listNamedFields(draft: Draft, table: Table | undefined, expression: string): void {
  const [input, words] = [inputOf(table?.name), new Set(expression.match(/'[^']*'|[\p{L}\d_]+(?:\s*\()?/gu))];
  for (const [name, { heading }] of unreadFields(table)) {
    if (!table || !input || !words.has(name)) continue;
    listColumns(draft, table);
    readAs(draft, input, heading, name);
  }
}
