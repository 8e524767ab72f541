import { isSeq } from "yaml";

import type { Column, Table } from "../api";
import { isAttribute, isElement, isWithin, lineage, loopAround, nameFrom, takeName, walk, type Item } from "../items";
import { notice, outline, shownTab } from "../state";
import { columnFor, forgetColumn, isShared, takenColumnNames, unsetColumn } from "./columns";
import { put, textOf, type Draft } from "./draft";
import { editKey } from "./keys";
import { addToList, inputOf, listColumns, listedColumns, tableNamed, tablesUnder } from "./lists";

export const takenTableNames = (): Set<string> =>
  new Set(outline.value.tables.map((table) => table.name.toLowerCase()));

export function makeLoop(draft: Draft, item: Item, name: string): void {
  draft.use(item);
  draft.set(item.path, "$loop", name);
  draft.unset(item.path, "$group");
  shownTab.value = `table ${name}`;
}

const loopDirectives = ["$key", "$whole", "$keep-parent"];

function endLoop(draft: Draft, item: Item): void {
  draft.named.push(item.loop ?? "");
  draft.unset(item.path, "$loop", ...loopDirectives);
  if (item.loop) draft.remove("tables", item.loop);
}

/** By item: all that a loop had when it was switched off, for when it is switched on again. */
const endedLoops = new Map<string, { name: string; settings: unknown; directives: [string, unknown][] }>();

function switchLoopOff(draft: Draft, item: Item): void {
  const name = item.loop ?? "";
  const directives = loopDirectives.map((key): [string, unknown] => [key, draft.directive(item.path, key)]);
  endedLoops.set(item.id, { name, settings: draft.find("tables", name), directives });
  endLoop(draft, item);
  // Else the rows inside would get the values of the first one, or of all.
  const hasValues = tableNamed(name)?.columns.some(({ owner, path }) => owner === name && path);
  if (hasValues && item.parent && walk(item.items).some(({ loop }) => loop)) draft.set(item.path, "$group", "true");
}

function switchLoopOn(draft: Draft, item: Item, taken: Set<string>): void {
  const ended = endedLoops.get(item.id);
  // What it had may no longer fit. Then the engine refuses this change, and the next one starts afresh.
  endedLoops.delete(item.id);
  const name = takeName(taken, [ended?.name ?? nameFrom(item.step)]);
  makeLoop(draft, item, name);
  if (ended?.settings) put(draft.section("tables"), name, ended.settings);
  for (const [key, value] of ended?.directives ?? []) {
    if (value) draft.set(item.path, key, isSeq(value) ? value : textOf(value));
  }
}

/** Marks all the items, or unmarks them if all are marked; so do the next two. */
export function toggleLoops(draft: Draft, items: Item[]): void {
  const taken = takenTableNames();
  if (items.every((item) => item.loop)) return items.forEach((item) => switchLoopOff(draft, item));
  for (const item of items) if (!item.loop) switchLoopOn(draft, item, taken);
}

export function toggleGroups(draft: Draft, items: Item[]): void {
  if (items.every((item) => item.group)) return items.forEach((item) => draft.unset(item.path, "$group", "$whole"));
  for (const item of items.filter(({ group }) => !group)) {
    draft.use(item);
    draft.set(item.path, "$group", "true");
    endLoop(draft, item);
  }
}

function addKey(draft: Draft, loop: Item, name: string): void {
  editKey(draft, loop, (names) => (names.includes(name) ? names : [...names, name]));
  // The list of an input describes its file.
  for (const table of tablesUnder(loop.loop))
    if (!table.byPosition && !table.summarizes && !inputOf(table.name)) addToList(listedColumns(draft, table), name);
}

export function toggleKeys(draft: Draft, items: Item[]): void {
  const taken = takenColumnNames();
  const removes = items.every((item) => item.key);
  for (const item of items) {
    const loop = loopAround(item);
    if (!loop) throw new Error(`${item.step} is in no loop. Mark the element that repeats first.`);
    if (removes) editKey(draft, loop, (names) => names.filter((name) => name !== item.column));
    else addKey(draft, loop, columnFor(draft, item, taken));
  }
}

/** The values that occur once inside the item: those that the samples have, or else the schema's nearest. */
function valuesInside(outer: Item): Item[] {
  return outer.items
    .filter((inner) => !inner.repeats && !inner.loop && !inner.like)
    .filter((inner) => inner.count > 0 || inner.line || outer.count === 0)
    .flatMap((inner) => [
      ...(inner.holdsText ? [inner] : []),
      ...(inner.count > 0 || inner.line ? valuesInside(inner) : []),
    ]);
}

/** A value stands for itself, with its attributes if it makes rows. Any other element stands for those inside it. */
function valuesOf(item: Item): Item[] {
  if (!item.holdsText) return valuesInside(item);
  return [item, ...(item.repeats && !item.loop ? valuesInside(item).filter(isAttribute) : [])];
}

/**
 * Makes columns, each in the table of the nearest element that repeats, which becomes a loop if it is none. Those of
 * `asLoops` count as repeating, since a sample may have just one of them.
 */
export function addColumns(draft: Draft, items: Item[], asLoops: Item[] = []): void {
  const [taken, tables, made] = [takenColumnNames(), takenTableNames(), new Set<Item>()];
  const values = new Set(items.flatMap(valuesOf));
  for (const item of new Set([...items, ...values])) {
    const around = lineage(item);
    const repeating = around.find(
      (outer) => outer.loop ?? ((outer.repeats ?? asLoops.includes(outer)) && !outer.group),
    );
    const loop = repeating ?? (tables.size === 0 ? around.at(-1) : undefined);
    if (loop && !loop.loop && !made.has(loop)) {
      makeLoop(draft, loop, takeName(tables, [nameFrom(loop.step)]));
      made.add(loop);
    }
    if (values.has(item)) columnFor(draft, item, taken);
  }
}

/** Each item that holds others gets a table of its own. */
export function addTables(draft: Draft, items: Item[]): void {
  const isOutermost = (item: Item) => !lineage(item.parent).some((outer) => items.includes(outer));
  addColumns(
    draft,
    items,
    items.filter((item) => !item.holdsText && isOutermost(item)),
  );
}

/** The element that the samples have several of for one row of `table`, and so several of the item. */
export function repeaterOf(item: Item, table: Table): Item | undefined {
  const found = lineage(item).find((one) => one.loop ?? one.group ?? (isWithin(table.path, one.path) || one.seenTwice));
  return found && !found.loop && !found.group && !item.column && !isWithin(table.path, found.path) ? found : undefined;
}

/** The loop or group that the item's value belongs to. An element that repeats around the table too becomes a group. */
function scopeFor(draft: Draft, item: Item, table: Table): Item | undefined {
  const scope = lineage(item).find((one) => one.loop ?? one.group ?? (one.repeats && isWithin(table.path, one.path)));
  if (scope && !scope.loop && !scope.group) {
    draft.set(scope.path, "$group", "true");
    notice.value = { text: `${scope.step} is now a group, so each row has the ${item.step} of its own ${scope.step}.` };
  }
  return scope;
}

/** True if `table` has the columns of that loop or group, or of the document, without listing them. */
function hasColumnsOf(table: Table, scope: Item | undefined): boolean {
  if (scope?.loop) return scope.path.length === table.path.length;
  return (tableNamed(table.parent)?.path.length ?? -1) < (scope?.path.length ?? 0);
}

/**
 * Makes columns for `table`. A value from further out is repeated in each row. `many` says what to do with one that a
 * row has several of.
 */
export function addColumnsTo(draft: Draft, items: Item[], table: Table, many?: string): void {
  const taken = takenColumnNames();
  const values = new Set(items.flatMap(valuesOf));
  if (values.size === 0)
    throw new Error("Nothing in there occurs just once. Open it, and drag the values that you want.");
  if (table.summarizes) throw new Error(`${table.name} is a summary. Its columns are totals: press + Computed.`);
  shownTab.value = `table ${table.name}`;
  draft.named.push(table.name);
  for (const item of values) {
    const scope = scopeFor(draft, item, table);
    const name = columnFor(draft, item, taken);
    if (many && repeaterOf(item, table)) {
      draft.set(item.path, "$many", many);
      if (many === "join") draft.set(item.path, "$column", name);
    }
    if (scope && !isWithin(table.path, scope.path)) {
      notice.value = {
        text: `${item.step} repeats with ${scope.step}, so it is a column of ${scope.loop ?? "that group"}.`,
      };
    } else {
      addToList(hasColumnsOf(table, scope) ? listedColumns(draft, table) : listColumns(draft, table), name);
    }
  }
}

/** For build: the element is written before or after its sibling. */
export function moveNode(draft: Draft, item: Item, sibling: Item): void {
  const { parent } = item;
  if (!parent || parent !== sibling.parent || !isElement(item) || !isElement(sibling))
    throw new Error("An element can be moved among those of the same parent.");
  if (parent.ordered) throw new Error(`The schema says in which order the elements of ${parent.step} are written.`);
  for (const one of [item, sibling]) draft.use(one);
  draft.moveNode(
    item.path,
    sibling.path,
    parent.items.indexOf(item) < parent.items.indexOf(sibling) ? "below" : "above",
  );
}

/** `inside` is a further step, such as text(). */
export function ignore(draft: Draft, item: Item, ...inside: string[]): void {
  draft.use(item);
  draft.set([...item.path, ...inside], "$ignore", "true");
}

export function toggleIgnored(draft: Draft, items: Item[]): void {
  if (!items.every((item) => item.ignored)) return items.forEach((item) => ignore(draft, item));
  for (const { step, path } of items) {
    if (!draft.directive(path, "$ignore")) throw new Error(`${step} is ignored with an element around it.`);
    draft.unset(path, "$ignore");
  }
}

export function addNodes(draft: Draft, parent: Item | undefined, steps: string[]): void {
  if (parent) draft.use(parent);
  for (const step of steps) draft.addNode([...(parent?.path ?? []), step]);
}

export function removeNodes(draft: Draft, items: Item[]): void {
  const goes = (path: string[] | undefined) => path && items.some((item) => isWithin(path, item.path));
  const { tables } = outline.value;
  for (const column of tables.flatMap((table) => table.columns)) if (goes(column.path)) forgetColumn(draft, column);
  for (const table of tables) if (goes(table.path)) draft.remove("tables", table.name);
  for (const item of items) draft.removeNode(item.path);
  draft.deleted.push(...items.filter((item) => !item.unknown && !item.step.includes("[")).map((item) => item.id));
}

/** With a mere condition, the item stays in the tree for another. With a new name, what is inside it goes along. */
export function renameNode(draft: Draft, item: Item, step: string): void {
  if (step === item.step) return;
  const isSameName = step.split("[")[0] === item.step.split("[")[0];
  draft.use(item);
  for (const inner of isSameName ? [] : walk(item.items)) if (inner.count > 0) draft.use(inner);
  draft.renameNode(item.path, step);
  if (!isSameName && !item.unknown) draft.deleted.push(item.id);
}

/** The columns that tables inside it show too stay, as those of a group. */
export function removeTable(draft: Draft, table: Table, loop: Item | undefined): void {
  draft.named.push(table.name);
  if (!table.own || !loop) return draft.remove("tables", table.name);
  const shown = tablesUnder(table.name).flatMap(({ columns }) => columns.filter(({ owner }) => owner === table.name));
  const stays = (column: Column) => column.path !== undefined && isShared(table, column);
  for (const column of shown.filter((one) => !stays(one))) {
    forgetColumn(draft, column);
    unsetColumn(draft, column);
  }
  if (shown.some(stays)) draft.set(loop.path, "$group", "true");
  endLoop(draft, loop);
}

export const valueDirectives = ["$value", "$ref", "$count", "$sum", "$compute"];

/** `directive` is one of those; with no `text`, the item has none. */
export function setValue(draft: Draft, item: Item, directive: string, text: string): void {
  if (text) {
    draft.use(item);
    draft.set(item.path, directive, text);
  }
  draft.unset(item.path, ...valueDirectives.filter((other) => !text || other !== directive));
}

/** The paths to all known nodes, for an XPath whose context is `loop`. */
export function pathsFrom(loop: Item): string[] {
  const below = (item: Item, start: string): string[] =>
    item.items.flatMap((inner) => [
      start + inner.step,
      ...(isElement(inner) ? below(inner, `${start}${inner.step}/`) : []),
    ]);
  return lineage(loop).flatMap((outer, up) => below(outer, "../".repeat(up)));
}
