import { isMap, YAMLMap } from "yaml";

import type { Column, Table } from "../api";
import { columnWishes, lineage, takeName, type Item } from "../items";
import { direction, itemAt, itemsById, outline } from "../state";
import { drop, pairOf, put, retext, textOf, type Draft } from "./draft";
import { editKey } from "./keys";
import { addToList, listColumns, listedColumns, removeFromList, setInEntry, sourceOf, tablesUnder } from "./lists";
import { renameUses } from "./renames";

export interface ColumnForm {
  name: string;
  type: string;
  format?: string;
  impliedDecimals?: string;
  many?: string;
  firstRow?: string;
  expression?: string;
  xpath?: string;
}

export const typedName = (name: string, type = "text"): string => (type === "text" || !type ? name : `${name} ${type}`);

export function takenColumnNames(): Set<string> {
  const names = outline.value.tables.flatMap((table) => table.columns.map((column) => column.name));
  for (const item of itemsById.value.values()) names.push(item.column ?? "");
  return new Set(names.map((name) => name.toLowerCase()));
}

/** The item's column, which is made if it has none. */
export function columnFor(draft: Draft, item: Item, taken: Set<string>): string {
  if (item.column) return item.column;
  const name = takeName(taken, columnWishes(item));
  draft.use(item);
  draft.set(item.path, "$column", typedName(name, item.type));
  // This edit may have made a nearer loop, which the outline does not show yet.
  const loop = lineage(item).find(
    ({ loop, path }) => loop ?? draft.directive(path, "$loop") ?? draft.directive(path, "$group"),
  );
  const own = outline.value.tables.find((table) => table.name === loop?.loop);
  if (own) draft.named.push(own.name);
  if (own && direction.value === "flatten") addToList(listedColumns(draft, own), name);
  return name;
}

/** The pair of a map such as `compute`, whose keys are "NAME TYPE". */
const pairNamed = (map: unknown, name: string) =>
  isMap(map) ? map.items.find((pair) => textOf(pair.key).split(" ")[0] === name) : undefined;

/** The type that the mapping states for a computed column; "" if it leaves that to the expression. */
export function statedType(draft: Draft, table: Table, name: string): string {
  return textOf(pairNamed(draft.find("tables", table.name, direction.value, "compute"), name)?.key).replace(
    /^\S+\s*/,
    "",
  );
}

export function setComputed(draft: Draft, table: Table, old: string, form: ColumnForm): void {
  draft.named.push(table.name);
  const keys = ["tables", table.name, direction.value, "compute"];
  const pair = pairNamed(draft.find(...keys), old);
  if (!form.expression) {
    if (pair) draft.remove(...keys, textOf(pair.key));
    return;
  }
  // Here even text is a type to state, since the expression may give another.
  const key = `${form.name} ${form.type}`.trim();
  if (pair) retext(pair.key, key);
  put(draft.section(...keys), key, form.expression);
}

export function setXPath(draft: Draft, path: string[], old: string, form: ColumnForm): void {
  const existing = draft.directive(path, "$xpath");
  const map = isMap(existing) ? existing : new YAMLMap();
  const pair = pairNamed(map, old);
  if (pair) retext(pair.key, typedName(form.name, form.type));
  put(map, typedName(form.name, form.type), form.xpath ?? "");
  draft.set(path, "$xpath", map);
}

function setOrUnset(draft: Draft, path: string[], directive: string, value: string | undefined): void {
  if (value) draft.set(path, directive, value);
  else if (value !== undefined) draft.unset(path, directive);
}

export function updateColumn(draft: Draft, table: Table, column: Column, form: ColumnForm): void {
  const { path, maker } = column;
  draft.named.push(table.name);
  const isBuild = direction.value === "build";
  if (isBuild && form.format !== undefined && (form.format !== column.format || form.name !== column.name)) {
    // The file stays as it is, so its heading must.
    const list = listColumns(draft, table);
    const index = list.items.findIndex((entry) => textOf(sourceOf(entry)) === column.name);
    setInEntry(list, index, "format", form.format);
    if (!table.byPosition && form.name !== column.name) setInEntry(list, index, "from", column.name);
  }
  if (form.impliedDecimals !== undefined) {
    const list = listColumns(draft, table);
    setInEntry(list, table.columns.indexOf(column), "implied-decimals", form.impliedDecimals);
  }
  if (form.name !== column.name)
    renameUses(draft, maker === "compute" ? table.name : column.owner, column.name, form.name);
  if (form.expression !== undefined) {
    const keepsType = maker !== "compute" && form.type === column.type;
    setComputed(draft, table, form.name, keepsType ? { ...form, type: statedType(draft, table, form.name) } : form);
  }
  if (!path) return;
  if (maker === "$xpath") return setXPath(draft, path, column.name, form);
  // What is shown may be the type of an expression that replaces the value.
  const type = form.type === column.type ? textOf(draft.directive(path, maker)).replace(/^\S+\s*/, "") : form.type;
  draft.set(path, maker, typedName(form.name, type));
  if (!isBuild) setOrUnset(draft, path, "$format", form.format);
  setOrUnset(draft, path, "$many", form.many);
  setOrUnset(draft, path, "$first-row", form.firstRow);
}

/** Takes a column that no longer exists out of keys and lists. */
export function forgetColumn(draft: Draft, column: Column): void {
  for (const table of tablesUnder(column.owner)) {
    if (!table.columns.some((other) => other.name === column.name && other.owner === column.owner)) continue;
    const list = listedColumns(draft, table);
    if (list) removeFromList(list, table, column.name);
    if (list?.items.length === 0) draft.remove("tables", table.name, "columns");
    const loop = itemAt(table.path);
    if (loop) editKey(draft, loop, (names) => names.filter((name) => name !== column.name));
  }
}

export function unsetColumn(draft: Draft, { path, maker, name }: Column): void {
  if (!path) return;
  const xpaths = draft.directive(path, "$xpath");
  if (maker === "$xpath") drop(xpaths, textOf(pairNamed(xpaths, name)?.key));
  if (maker === "$xpath" && isMap(xpaths) && xpaths.items.length > 0) return;
  const details = maker === "$column" ? ["$many", "$separator", "$default", "$required", "$format", "$first-row"] : [];
  draft.unset(path, maker, ...details);
}

/** True if a table other than this one shows the column. */
export function isShared(table: Table, column: Column): boolean {
  const isSame = (other: Column) =>
    other.name === column.name && other.owner === column.owner && other.maker === column.maker;
  return outline.value.tables.some((other) => other.name !== table.name && other.columns.some(isSame));
}

/** A column that other tables show too is left out of this table alone, unless it is the key that links them. */
function staysInTree(table: Table, column: Column): boolean {
  const isCarried = !column.maker || (column.maker !== "compute" && (column.owner ?? table.name) !== table.name);
  const isOwnKey = column.key && column.owner === table.name;
  return isCarried || (isShared(table, column) && !isOwnKey);
}

export function removeColumns(draft: Draft, table: Table, columns: Column[]): void {
  draft.named.push(table.name);
  for (const { name } of columns.filter((column) => staysInTree(table, column)))
    removeFromList(listColumns(draft, table), table, name);
  for (const column of columns.filter((one) => !staysInTree(table, one))) {
    forgetColumn(draft, column);
    setComputed(draft, table, column.name, { name: column.name, type: "" });
    unsetColumn(draft, column);
  }
}

/** They come together at the place of the column `to`. */
export function moveColumns(draft: Draft, table: Table, indexes: number[], to: number): void {
  draft.named.push(table.name);
  const list = listColumns(draft, table);
  const [moved, target] = [list.items.filter((_, index) => indexes.includes(index)), list.items[to]];
  if (moved.includes(target)) return;
  list.items = list.items.filter((item) => !moved.includes(item));
  list.items.splice(list.items.indexOf(target) + (to > Math.min(...indexes) ? 1 : 0), 0, ...moved);
}

export function addComputed(draft: Draft, table: Table, form: ColumnForm): void {
  setComputed(draft, table, form.name, form);
  addToList(listedColumns(draft, table), form.name);
}

export function setFilter(draft: Draft, table: Table, filter: string): void {
  draft.named.push(table.name);
  if (filter) put(draft.section("tables", table.name, direction.value), "where", filter);
  else if (pairOf(draft.find("tables", table.name, direction.value), "where"))
    draft.remove("tables", table.name, direction.value, "where");
}
