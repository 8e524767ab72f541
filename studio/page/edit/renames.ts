// A new name goes wherever the old one is used, and nowhere else.

import { isMap, isSeq } from "yaml";

import type { Table } from "../api";
import { isWithin, loopAround } from "../items";
import { itemAt, outline, shownTab, sources } from "../state";
import { pairOf, put, retext, textOf, type Draft } from "./draft";
import { editKey } from "./keys";
import { inputOf, listedColumns, setInEntry, sourceOf, tableNamed, tablesUnder } from "./lists";

const itemsOf = (node: unknown): unknown[] =>
  isSeq(node) ? node.items : isMap(node) ? node.items.map(({ value }) => value) : [node];

function replaceIn(node: unknown, words: RegExp, replace: (word: string) => string): void {
  const text = textOf(node).replace(words, replace);
  if (text !== textOf(node)) retext(node, text);
}

/** Texts, functions and the types of casts match as a whole, and so equal no name. */
const names = /'[^']*'|\bas\s+\w+|[\p{L}\d_.]+(?:\s*\()?/giu;

/** The values under these keys of a table's work, in both directions. */
const workOf = (draft: Draft, table: string, ...keys: string[]): unknown[] =>
  ["flatten", "build"].map((work) => draft.find("tables", table, work, ...keys));

const expressionsOf = (draft: Draft, table: string): unknown[] =>
  [["where"], ["compute"], ["summarize", "by"]].flatMap((keys) => workOf(draft, table, ...keys).flatMap(itemsOf));

/** True if `table`, or a loop between it and `loop`, has a column of that name. */
function hidesName(table: Table, loop: string | undefined, name: string): boolean {
  const between = tablesUnder(loop).filter((one) => one.own && one.name !== loop && isWithin(table.path, one.path));
  return between.some(
    (one) =>
      one.names.includes(`${one.name}.${name}`) ||
      one.columns.some((column) => column.name === name && column.owner === one.name),
  );
}

/** Gives the column `old` of `loop`, or of the document, a new name. */
export function renameUses(draft: Draft, loop: string | undefined, old: string, name: string): void {
  const summaries = outline.value.tables.filter(({ summarizes }) => summarizes?.includes(loop ?? ""));
  const under = new Set([...tablesUnder(loop), ...summaries]);
  // A name means the nearest loop's column, so one that a nearer loop has too is written with its table.
  const bareIn = (table: Table | undefined) => {
    if (!table) return loop ? old : name;
    if (!under.has(table) || hidesName(table, loop, old)) return old;
    return hidesName(table, loop, name) ? `${loop}.${name}` : name;
  };
  const rename = (node: unknown, bare: string, words = names) =>
    replaceIn(node, words, (word) => (word === old ? bare : word === `${loop}.${old}` ? `${loop}.${name}` : word));

  for (const table of under) {
    if (!loop && hidesName(table, loop, name)) throw new Error(`${table.name} has a column ${name} already.`);
    const [bare, list, item] = [bareIn(table), listedColumns(draft, table), itemAt(table.path)];
    for (const [index, entry] of list?.items.entries() ?? []) {
      // The heading of an input is in its file.
      const keepsHeading = bare.includes(".") || (bare === name && inputOf(table.name) && !table.byPosition);
      if (list && keepsHeading && textOf(sourceOf(entry)) === old) setInEntry(list, index, "from", bare);
      else rename(sourceOf(entry), bare);
    }
    if (bare !== name) continue;
    for (const compute of workOf(draft, table.name, "compute"))
      for (const { key } of isMap(compute) ? compute.items : []) rename(key, bare, /^\S+/);
    if (item && table.own) editKey(draft, item, (keys) => keys.map((key) => (key === old ? name : key)));
  }
  for (const table of draft.tableNames()) {
    const bare = bareIn(tableNamed(table));
    for (const node of expressionsOf(draft, table)) rename(node, bare);
  }
  for (const { path, node } of draft.expressions()) rename(node, bareIn(tableNamed(loopAround(itemAt(path))?.loop)));
}

/** A table that reads a file goes on reading it. */
function keepInput(draft: Draft, table: Table, name: string): void {
  const input = inputOf(table.name);
  if (input?.storedTable) throw new Error(`It reads ${input.source} by its name, so it must keep that.`);
  if (input?.sheet) put(draft.section("tables", table.name), "sheet", input.sheet);
  if (input) sources.value = { ...sources.value, [name]: input.source };
}

export function renameTable(draft: Draft, table: Table, name: string): void {
  if (name === table.name) return;
  if (tableNamed(name)) throw new Error(`There is a table ${name} already.`);
  draft.named.push(table.name);
  keepInput(draft, table, name);
  renameUses(draft, table.name, `${table.name}_row`, `${name}_row`);
  const tables = draft.tableNames();
  const references = [
    ...["$loop", "$like", "$count"].flatMap((directive) => draft.directives(directive)),
    ...tables.flatMap((one) => [
      ...["loop", "header-of", "trailer-of"].map((key) => draft.find("tables", one, key)),
      ...["of", "within"].flatMap((key) => workOf(draft, one, "summarize", key)),
    ]),
    pairOf(draft.find("tables"), table.name)?.key,
  ];
  for (const node of references.flatMap(itemsOf)) if (textOf(node) === table.name) retext(node, name);

  const qualified = [
    ...draft.expressions().map(({ node }) => node),
    ...tables.flatMap((one) => expressionsOf(draft, one === table.name ? name : one)),
    ...draft.tableNames().flatMap((one) => {
      const list = draft.find("tables", one, "columns");
      return isSeq(list) ? list.items.map(sourceOf) : [];
    }),
  ];
  const uses = /'[^']*'|(?<=\bcount\s*\(\s*)[\p{L}\d_]+(?=\s*\))|(?<![\p{L}\d_])[\p{L}\d_]+(?=\.)/giu;
  for (const node of qualified) replaceIn(node, uses, (word) => (word === table.name ? name : word));
  const unnamed = /^\$\w+ /.exec(table.path.at(-1) ?? "");
  if (unnamed && table.own) draft.renameNode(table.path, unnamed[0] + name);
  shownTab.value = `table ${name}`;
}
