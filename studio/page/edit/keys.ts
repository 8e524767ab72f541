import type { Column, Table } from "../api";
import type { Item } from "../items";
import { listOf, textsOf, type Draft } from "./draft";

/** Without a generated one. */
export const ownKeyOf = (table: Table): Column[] =>
  table.columns.filter((column) => column.key && column.maker && !column.parentKey && column.owner === table.name);

export function editKey(draft: Draft, loop: Item, edit: (names: string[]) => string[]): void {
  const before = textsOf(draft.directive(loop.path, "$key"));
  const names = edit(before);
  if (names.join() === before.join()) return;
  draft.named.push(loop.loop ?? "");
  if (names[0] === undefined) draft.unset(loop.path, "$key");
  else draft.set(loop.path, "$key", names.length === 1 ? names[0] : listOf(names));
}
