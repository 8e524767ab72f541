// Summaries and assertions.

import { isMap, YAMLMap } from "yaml";

import type { Table } from "../api";
import { nameFrom, takeName, type Item } from "../items";
import { shownTab } from "../state";
import { drop, oneOrList, pairOf, put, retext, type Draft } from "./draft";
import { flowMap } from "./lists";
import { makeLoop, takenTableNames } from "./nodes";

const summarize = (of: Table, by: string[]): YAMLMap =>
  flowMap({ of: of.name, ...(by.length > 0 && { by: oneOrList(by) }) });

export interface SummaryForm {
  name: string;
  by: string[];
  /** Else it has rows within each row around those of its table. */
  isOfDocument: boolean;
  /** Expressions, by the names of their columns. */
  totals: Record<string, string>;
}

/** A further table of flatten. */
export function addSummary(draft: Draft, of: Table, { name, by, isOfDocument, totals }: SummaryForm): void {
  if (takenTableNames().has(name.toLowerCase())) throw new Error(`There is a table ${name} already.`);
  const summary = summarize(of, by);
  if (isOfDocument) put(summary, "within", "document");
  put(draft.section("tables", name, "flatten"), "summarize", summary);
  for (const [column, total] of Object.entries(totals))
    put(draft.section("tables", name, "flatten", "compute"), column, total);
  shownTab.value = `table ${name}`;
}

/** Build writes the element once for each distinct value among the rows of another table. */
export function loopOverSummary(draft: Draft, item: Item, of: Table, by: string[]): void {
  const name = takeName(takenTableNames(), [nameFrom(item.step)]);
  makeLoop(draft, item, name);
  put(draft.section("tables", name, "build"), "summarize", summarize(of, by));
}

/** Replaces the assertion with the message `old`, if there is one. With no condition, it removes it. */
export function setAssertion(draft: Draft, item: Item, old: string, message: string, condition: string): void {
  const existing = draft.directive(item.path, "$assert");
  const map = isMap(existing) ? existing : new YAMLMap();
  const pair = pairOf(map, old);
  if (message !== old && pairOf(map, message)) throw new Error("Another assertion has that message.");
  if (pair) retext(pair.key, message);
  if (condition) put(map, message, condition);
  else drop(map, message);
  draft.use(item);
  if (map.items.length > 0) draft.set(item.path, "$assert", map);
  else draft.unset(item.path, "$assert");
}
