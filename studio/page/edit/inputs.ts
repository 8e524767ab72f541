// The other direction: the fields of open files go onto the nodes of the tree.

import { Scalar } from "yaml";

import type { Field, Input, Table } from "../api";
import { columnWishes, isElement, lineage, loopAround, nameFrom, takeName, type Item } from "../items";
import { change, itemAt, notice, outline } from "../state";
import { takenColumnNames, typedName } from "./columns";
import { listOf, pairOf, put, type Draft } from "./draft";
import { listColumns, listEntry, removeFromList, skipped, tableNamed } from "./lists";
import { addKey, makeLoop, takenTableNames } from "./nodes";

export const titleOf = (input: Input): string =>
  input.table ?? (input.record ? `Record ${input.record.code}` : input.stem);

/** As it is in the latest outline. */
const current = (input: Input): Input | undefined =>
  outline.value.inputs.find(({ file, record }) => file === input.file && record?.code === input.record?.code);

const hasKey = (table: Table): boolean =>
  table.columns.some((column) => column.key && column.maker && column.owner === table.name);

/** If the parent has no key and shares just one column with this file, that links the two. */
function linkToParent(draft: Draft, input: Input, item: Item): void {
  const loop = loopAround(item.parent);
  const parent = tableNamed(loop?.loop);
  if (!loop || !parent || hasKey(parent)) return;
  const [shared, ...others] = parent.columns.filter(
    ({ name, maker }) => maker && input.fields.some(({ heading }) => heading === name),
  );
  if (!shared || others.length > 0) return;
  addKey(draft, loop, shared.name);
  notice.value = { text: `${shared.name} is in both tables, so it is now the key of ${parent.name}.` };
}

/** Each row of the input becomes one such element. */
export function loopOver(draft: Draft, input: Input, item: Item): void {
  if (!isElement(item)) throw new Error("A table goes onto the element that is written once for each row.");
  if (input.table) throw new Error(`${input.table} has its element already. Remove the table to choose another.`);
  if (item.loop) throw new Error(`${item.step} is written for the rows of ${item.loop} already.`);
  const name = takeName(takenTableNames(), [input.record ? nameFrom(item.step) : input.stem]);
  makeLoop(draft, item, name);
  if (!input.record) return linkToParent(draft, input, item);
  const { code, delimiter } = input.record;
  if (!pairOf(draft.find("text"), "delimiter")) put(draft.section("text"), "delimiter", quoted(delimiter));
  put(draft.section("tables", name), "record", quoted(code));
  put(draft.section("tables", name), "columns", listOf(input.fields.map(() => skipped)));
}

const quoted = (text: string): Scalar => Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });

/** Makes the nth field of the input the column `name`. */
function readAs(draft: Draft, table: Table, input: Input, index: number, name: string): void {
  const heading = input.fields[index]?.heading ?? "";
  if (!input.record && !table.listed && heading.toLowerCase() === name.toLowerCase()) return;
  const list = listColumns(draft, table);
  removeFromList(list, table, name);
  if (!input.record) return void list.items.push(listEntry(heading, name));
  while (list.items.length < input.fields.length) list.items.push(new Scalar(skipped));
  list.items[index] = new Scalar(name);
}

function mapField(draft: Draft, input: Input, index: number, item: Item): void {
  const [table, field] = [tableNamed(input.table), input.fields[index]];
  if (!table || !field) throw new Error(`No table reads ${input.file}.`);
  const column = table.columns[field.column ?? -1];
  const loop = loopAround(item);
  const isOuter = loop !== undefined && lineage(itemAt(table.path)?.parent).includes(loop);
  draft.use(item);
  if (column?.path) {
    if (item.column !== column.name) draft.set(item.path, "$ref", column.name);
    return;
  }
  if (loop && loop.loop !== table.name && !(isOuter && item.column && !input.record)) {
    throw new Error(
      `${item.step} is written for the rows of ${loop.loop}. Drop ${field.heading} inside ${table.path.at(-1)}.`,
    );
  }
  const taken = input.record ? takenColumnNames() : new Set(table.columns.map(({ name }) => name));
  const name =
    item.column ?? column?.name ?? takeName(taken, input.record ? columnWishes(item) : [nameFrom(field.heading)]);
  if (!item.column) draft.set(item.path, "$column", typedName(name, item.type));
  if (!column) readAs(draft, table, input, index, name);
  if (isOuter) addKey(draft, loop, name);
}

/** The first field of an input also makes its loop, on the nearest element that repeats. */
export async function dropField(input: Input, field: Field, item: Item): Promise<void> {
  if (!item.holdsText) throw new Error(`${item.step} holds other nodes. Drop ${field.heading} on one of those.`);
  await change((draft) => {
    if (current(input)?.table) return;
    const around = lineage(itemAt(item.path));
    const loop = around.find((outer) => outer.loop ?? outer.repeats) ?? around.at(-1);
    if (!loop || loop.loop)
      throw new Error(`First drag the heading ${titleOf(input)} onto the element that repeats for its rows.`);
    loopOver(draft, input, loop);
  });
  await change((draft) =>
    mapField(draft, current(input) ?? input, input.fields.indexOf(field), itemAt(item.path) ?? item),
  );
}
