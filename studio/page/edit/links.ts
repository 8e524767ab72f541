// A table with a `columns` list has only the columns on it, so the list must follow the keys that link the tables.

import { Scalar } from "yaml";

import type { Column, Outline, Table } from "../api";
import type { Draft } from "./draft";
import { isEntryFor, listedColumns } from "./lists";

const samePlace = (one: Table, other: Table): boolean =>
  one.name === other.name || (one.own && other.own && one.path.join() === other.path.join());

function removeEntries(draft: Draft, table: Table, names: string[]): void {
  const list = listedColumns(draft, table);
  if (list) list.items = list.items.filter((entry) => !names.some((name) => isEntryFor(entry, name)));
}

/** Without its lists, the engine can say what links each table even where a list names a key that is gone. */
export function removeLists(draft: Draft): void {
  for (const name of draft.tableNames()) draft.remove("tables", name, "columns");
}

/** Takes what a table can no longer have off its list, and puts its new links first. `unlisted` is the edited mapping's. */
export function followLinks(draft: Draft, before: Outline, unlisted: Outline): void {
  for (const table of unlisted.tables) {
    const old = before.tables.find((one) => samePlace(one, table));
    const list = listedColumns(draft, table);
    if (!old || !list) continue;
    const hasEnded = ({ name, maker }: Column) =>
      maker ? !table.names.includes(name) : old.links.includes(name) && !table.links.includes(name);
    removeEntries(
      draft,
      table,
      old.columns.filter(hasEnded).map(({ name }) => name),
    );
    const added = table.links.filter(
      (name) => !old.links.includes(name) && !list.items.some((entry) => isEntryFor(entry, name)),
    );
    list.items.unshift(...added.map((name) => new Scalar(name)));
  }
}

/** In words: the columns that tables have gained or lost, but for the tables that the edit named. */
export function sideEffects(before: Outline, after: Outline, named: string[]): string[] {
  return before.tables.flatMap((old) => {
    const table = after.tables.find((one) => samePlace(one, old));
    if (named.includes(old.name)) return [];
    if (!table) return [`${old.name} is gone`];
    const only = (one: Table, other: Table) =>
      one.columns
        .map(({ heading }) => heading)
        .filter((name) => !other.columns.some(({ heading }) => heading === name));
    const changes = Object.entries({ loses: only(old, table), gains: only(table, old) })
      .filter(([, names]) => names.length > 0)
      .map(([verb, names]) => `${verb} ${names.join(", ")}`);
    return changes.length > 0 ? [`${table.name} ${changes.join(" and ")}`] : [];
  });
}
