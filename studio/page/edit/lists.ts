// A table's `columns`, which is written out only once its usual columns no longer do.

import { computed } from "@preact/signals";
import { isMap, isSeq, Scalar, YAMLMap, type YAMLSeq } from "yaml";

import type { Input, Table } from "../api";
import { direction, outline } from "../state";
import { drop, listOf, pairOf, put, retext, textOf, type Draft } from "./draft";

const skipped = "_";

const tablesByName = computed(
  () => new Map<string | undefined, Table>(outline.value.tables.map((table) => [table.name, table])),
);

export function tableNamed(name: string | undefined): Table | undefined {
  return tablesByName.value.get(name);
}

export const inputOf = (table: string | undefined): Input | undefined =>
  table === undefined ? undefined : outline.value.inputs.find((input) => input.table === table);

/** The loop's tables and those of the loops inside it; all, for the document's own columns. */
export function tablesUnder(loop: string | undefined): Table[] {
  const named = tableNamed(loop);
  if (named && !named.own) return [named];
  const outer = named?.path ?? [];
  return outline.value.tables.filter((table) => outer.every((step, index) => table.path[index] === step));
}

export function listedColumns(draft: Draft, table: Table): YAMLSeq | undefined {
  const list = draft.find("tables", table.name, "columns");
  return isSeq(list) ? list : undefined;
}

export function listColumns(draft: Draft, table: Table): YAMLSeq {
  // A file that is being mapped has no generated keys.
  const usual = table.columns.filter((column) => column.maker || direction.value === "flatten");
  const list = listedColumns(draft, table) ?? listOf(usual.map((column) => column.name));
  put(draft.section("tables", table.name), "columns", list);
  return list;
}

export function flowMap(values: Record<string, unknown>): YAMLMap {
  const map = Object.assign(new YAMLMap(), { flow: true });
  for (const [key, value] of Object.entries(values)) put(map, key, value);
  return map;
}

export const listEntry = (heading: string, name: string): Scalar | YAMLMap =>
  heading === name ? new Scalar(name) : flowMap({ name: heading, from: name });

/** A field to skip; it has a width in fixed width. */
export function skippedEntry(width?: number): Scalar | YAMLMap {
  return width === undefined ? new Scalar(skipped) : flowMap({ name: skipped, width: String(width) });
}

/** The scalar of an entry that names its column. */
export const sourceOf = (entry: unknown): unknown =>
  isMap(entry) ? (pairOf(entry, "from") ?? pairOf(entry, "name"))?.value : entry;

export const isEntryFor = (entry: unknown, name: string): boolean =>
  textOf(sourceOf(entry)).replace(/^.*\./, "") === name;

/** Sets or removes a key of the nth entry. */
export function setInEntry(list: YAMLSeq, index: number, key: string, value: string): void {
  if (!isMap(list.items[index]) && value) list.items[index] = flowMap({ name: list.items[index] });
  const entry = list.items[index];
  if (value) put(entry as YAMLMap, key, value);
  else drop(entry, key);
}

export function addToList(list: YAMLSeq | undefined, name: string): void {
  if (list && !list.items.some((entry) => isEntryFor(entry, name))) list.items.push(new Scalar(name));
}

/** In a file with no header that is being read, the fields after it keep their places. */
export function removeEntry(list: YAMLSeq, table: Table, isMeant: (entry: unknown) => boolean): void {
  const index = list.items.findIndex(isMeant);
  const entry = list.items[index];
  if (index < 0) return;
  if (!table.byPosition || direction.value === "flatten") {
    list.items.splice(index, 1);
  } else if (isMap(entry) && pairOf(entry, "width")) {
    put(entry, "name", skipped);
    for (const key of ["from", "type", "format", "implied-decimals"]) drop(entry, key);
  } else {
    list.items[index] = retext(entry, skipped);
  }
}

export const removeFromList = (list: YAMLSeq, table: Table, name: string): void =>
  removeEntry(list, table, (entry) => isEntryFor(entry, name));
