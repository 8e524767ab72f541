// How the rows of one input find their parent among those of another.

import type { Column, Input, Table } from "../api";
import { isWithin, nameFrom, takeName } from "../items";
import { itemAt } from "../state";
import { setXPath, takenColumnNames, unsetColumn } from "./columns";
import { textOf, type Draft } from "./draft";
import { readAs, readerOf } from "./fields";
import { editKey, ownKeyOf } from "./keys";
import { inputOf, listColumns, removeEntry, skippedEntry, sourceOf, tablesUnder } from "./lists";

/** Build reads an XPath column and writes nothing for it. With this one, flatten gives a key too. */
const unwrittenKey = "generate-id()";
export const isUnwrittenKey = (column: Column): boolean => column.xpath === unwrittenKey;

export interface FieldAt {
  input: Input;
  heading: string;
}

/** How `inner` names a column of `outer`. */
export const nameWithin = (inner: Table, outer: string | undefined, name: string): string =>
  outer && outer !== inner.name && inner.columns.some((column) => column.name === name && column.owner === inner.name)
    ? `${outer}.${name}`
    : name;

/** Lists the table's columns without these of `outer`, so that it does not take a field for one of them by its name. */
export function unlink(draft: Draft, inner: Table, outer: Table, names: string[]): void {
  const list = listColumns(draft, inner);
  for (const name of names)
    removeEntry(list, inner, (entry) => textOf(sourceOf(entry)) === nameWithin(inner, outer.name, name));
  if (list.items.length === 0) list.items.push(skippedEntry());
}

function keyColumn(draft: Draft, { input, heading }: FieldAt): string {
  const { table, column } = readerOf(input, heading);
  if (column?.path) return column.name;
  const wishes = [nameFrom(heading), `${table.name}_${nameFrom(heading)}`];
  const name = column?.name ?? takeName(takenColumnNames(), wishes);
  setXPath(draft, table.path, name, { name, type: "text", xpath: unwrittenKey });
  if (!column) readAs(draft, input, heading, name);
  return name;
}

/** The parent's field becomes its key, in place of the key that it has or as one more part of it. */
export function link(draft: Draft, child: FieldAt, parent: FieldAt, how: "instead" | "also"): void {
  const { table: inner, column } = readerOf(child.input, child.heading);
  const outer = readerOf(parent.input, parent.heading).table;
  const loop = itemAt(outer.path);
  if (!loop || inner.path.length <= outer.path.length || !isWithin(inner.path, outer.path))
    throw new Error(`The element of ${inner.name} is not inside that of ${outer.name}.`);
  draft.named.push(inner.name, outer.name);
  const name = keyColumn(draft, parent);
  const old = ownKeyOf(outer).map((part) => part.name);
  const ended = how === "instead" && !old.includes(name) ? old : [];
  if (ended.length > 0) unlink(draft, inner, outer, ended);
  if (!old.includes(name)) {
    for (const table of tablesUnder(outer.name))
      if (table !== outer && table !== inner && inputOf(table.name)) unlink(draft, table, outer, ended);
    editKey(draft, loop, (names) => [...names.filter((one) => !ended.includes(one)), name]);
  }
  if (column?.path && column.owner === inner.name) {
    // A field fills one column, so the node that had it now repeats the parent's.
    if (column.key) throw new Error(`${child.heading} is the key of ${inner.name} itself.`);
    unsetColumn(draft, column);
    draft.set(column.path, "$ref", column.name === name ? name : nameWithin(inner, outer.name, name));
    if (column.name === name) return readAs(draft, child.input, child.heading, name);
  }
  readAs(draft, child.input, child.heading, nameWithin(inner, outer.name, name));
}
