// What it means to drop an input or its fields somewhere. Where that is open, the user is asked.

import type { Field, Input } from "../api";
import { change } from "../change";
import type { Edit } from "../edit/draft";
import { current, titleOf } from "../edit/fields";
import { awaitsInput, loopOver, mapField } from "../edit/inputs";
import { inputOf, tableNamed } from "../edit/lists";
import { addNodes } from "../edit/nodes";
import { isWithin, lineage, loopAround, nameFrom, type Item } from "../items";
import { itemAt, notice, outline } from "../state";
import { askLinks, linkFields, type Relation } from "./links";

/** Those that are new once the input loops over `item`. The lines of a multi-record file need no keys. */
function relationsAt(input: Input, item: Item): Relation[] {
  if (input.code !== undefined || item.loop) return [];
  const old = tableNamed(input.table)?.path;
  return outline.value.tables.flatMap(({ name, path }) => {
    const other = inputOf(name);
    if (!other || name === input.table) return [];
    if (isWithin(item.path, path)) return old && isWithin(old, path) ? [] : [{ parent: other, child: input }];
    return isWithin(path, item.path) && !(old && isWithin(path, old)) ? [{ parent: input, child: other }] : [];
  });
}

export function dropInput(input: Input, item: Item, ...then: Edit[]): Promise<void> {
  const loop: Edit = (draft) => loopOver(draft, current(input), item);
  const relations = relationsAt(input, item);
  return relations.length > 0 ? askLinks(relations, loop, then) : change(loop, ...then);
}

/** The first field of an input also makes its loop, on the nearest element that repeats. */
function mapFields(input: Input, near: Item, edits: Edit[]): Promise<void> {
  if (input.table) return change(...edits);
  const around = lineage(near);
  const loop = around.find((outer) => outer.loop ?? outer.repeats) ?? around.at(-1);
  if (!loop || (loop.loop && !awaitsInput(loop, input)))
    throw new Error(`First drag the heading ${titleOf(input)} onto the element that repeats for its rows.`);
  const text = `Each row is now one ${loop.step}. To change that, drag the table's heading onto an element.`;
  return dropInput(input, loop, (draft) => ((notice.value = { text }), edits[0]?.(draft)), ...edits.slice(1));
}

/** The field of an outer table that fills the item. */
function parentFieldAt(input: Input, item: Item) {
  const table = tableNamed(loopAround(item)?.loop);
  const [parent, path] = [inputOf(table?.name), tableNamed(input.table)?.path];
  if (!table || !parent || !path || table.name === input.table || !isWithin(path, table.path)) return undefined;
  const field = parent.fields.find(({ column }) => item.column && table.columns[column ?? -1]?.name === item.column);
  return field && input.code === undefined ? { input: parent, heading: field.heading } : undefined;
}

/** Each field goes to the node of its name inside the item, which is added if need be. */
function intoChildren(input: Input, fields: Field[], item: Item): Edit[] {
  const stepOf = ({ heading }: Field) =>
    item.items.find(({ step, holdsText }) => holdsText && nameFrom(step) === nameFrom(heading))?.step ??
    (/^\p{L}[\p{L}\d_.-]*$/u.test(heading) ? heading : nameFrom(heading));
  const lacking = fields.map(stepOf).filter((step) => !itemAt([...item.path, step]));
  const map: (field: Field) => Edit = (field) => (draft) =>
    mapField(draft, current(input), field.heading, itemAt([...item.path, stepOf(field)]) ?? item);
  return [(draft) => addNodes(draft, itemAt(item.path), lacking), ...fields.map(map)];
}

export async function dropFields(input: Input, fields: Field[], item: Item): Promise<void> {
  const [field, ...more] = fields;
  if (!field || more.length > 0) return mapFields(input, item, intoChildren(input, fields, item));
  const { heading } = field;
  if (!item.holdsText) throw new Error(`${item.step} holds other nodes. Drop ${heading} on one of those.`);
  const parent = parentFieldAt(input, item);
  if (parent) return linkFields({ input, heading }, parent);
  return mapFields(input, item, [(draft) => mapField(draft, current(input), heading, itemAt(item.path) ?? item)]);
}
