// What the toolbar and the keys do with the selected nodes.

import { computed } from "@preact/signals";

import { change, changeInside } from "../change";
import { inputOf, tableNamed, tablesUnder } from "../edit/lists";
import { addColumns, moveNode, removeNodes, toggleGroups, toggleIgnored, toggleKeys, toggleLoops } from "../edit/nodes";
import { askField, askInput } from "../forms/inputs";
import { askLinks } from "../forms/links";
import { askNewNodes, askNodeName, askTable, askValue } from "../forms/nodes";
import { askAssertion, askSummaryLoop } from "../forms/totals";
import { isElement, isWithin, loopAround, type Item } from "../items";
import { attempt, direction, outline } from "../state";
import type { IconName } from "./parts";
import { rows, select, selectedInOrder } from "./tree_state";

export interface NodeCommand {
  label: string;
  key: string;
  help: string;
  icon?: IconName;
  /** Unset if it does not suit the selection. */
  run?: () => void;
  isOn?: boolean;
}

/** The selection, and the ways to make a command's `run` for it. */
class Selected {
  readonly items = selectedInOrder();
  all = (test: (item: Item) => unknown) => this.items.length > 0 && this.items.every(test);
  withAll = (run: (items: Item[]) => void) => (this.items.length > 0 ? () => run(this.items) : undefined);
  edit = (suits: (item: Item) => unknown, apply: typeof toggleLoops) =>
    this.all(suits) ? () => attempt(change((draft) => apply(draft, this.items))) : undefined;
  withOne = (suits: (item: Item) => unknown, run: (item: Item) => void) =>
    this.items.length === 1 && this.all(suits) ? () => this.items.forEach((item) => run(item)) : undefined;
}

function valueCommands({ withAll, withOne }: Selected): NodeCommand[] {
  const { inputs, tables } = outline.value;
  const column = inputs.some((input) => input.fields.length > 0)
    ? { help: "Fill it from a column", run: withOne((item) => item.holdsText, askField) }
    : { help: "Make columns", run: withAll((items) => attempt(changeInside(items, addColumns))) };
  const value = withOne((item) => item.holdsText && !item.column, askValue);
  const toTable = tables.length > 0 ? withAll(askTable) : undefined;
  return [
    { label: "Column", key: "Enter", ...column },
    direction.value === "build"
      ? { label: "Value", key: "v", help: "Write a fixed text, a total, a row number or an expression", run: value }
      : { label: "To a table", icon: "table", key: "t", help: "Make columns in a table that you choose", run: toTable },
  ];
}

/** A key of an input needs its counterpart in each input inside it. */
function linksBy(item: Item) {
  const table = tableNamed(loopAround(item)?.loop);
  const parent = inputOf(table?.name);
  const part = parent?.fields.find(({ column }) => table?.columns[column ?? -1]?.name === item.column)?.heading;
  if (!parent || part === undefined || parent.code !== undefined || item.key) return [];
  return tablesUnder(parent.table).flatMap(({ name }) => {
    const child = inputOf(name);
    return child && child !== parent ? [{ parent, child, part }] : [];
  });
}

function markCommands({ items, all, edit, withOne }: Selected): NodeCommand[] {
  const hasFields = outline.value.inputs.some((input) => input.fields.length > 0);
  const pickInput = hasFields ? withOne((item) => isElement(item) && !item.loop, askInput) : undefined;
  const canBeKey = (item: Item) => item.column ?? (direction.value === "flatten" && item.holdsText);
  const links = items.filter(({ column }) => column).flatMap(linksBy);
  const [loop, group, key] = [
    pickInput ?? edit(isElement, toggleLoops),
    edit(isElement, toggleGroups),
    links.length > 0 ? () => attempt(askLinks(links)) : edit(canBeKey, toggleKeys),
  ];
  return [
    { label: "Loop", key: "l", help: "A row for each occurrence", isOn: all((item) => item.loop), run: loop },
    { label: "Group", key: "g", help: "Its rows carry its values", isOn: all((item) => item.group), run: group },
    { label: "Key", key: "k", help: "Identifies a row", isOn: all((item) => item.key), run: key },
  ];
}

function checkCommands({ all, edit, withOne }: Selected): NodeCommand[] {
  const summary = withOne((item) => isElement(item) && !item.loop, askSummaryLoop);
  const assertion = withOne((item) => item.totals, askAssertion);
  const isIgnored = all((item) => item.ignored);
  return [
    direction.value === "build"
      ? { label: "Summary", icon: "sum", key: "s", help: "Write it for each distinct value in a table", run: summary }
      : {
          label: "Ignore",
          key: "i",
          help: "Leave its data behind on purpose",
          isOn: isIgnored,
          run: edit(() => true, toggleIgnored),
        },
    { label: "Assert", icon: "check", key: "c", help: "Check each row, group or document", run: assertion },
  ];
}

/** Among the elements that are written. */
function orderCommands({ items: [item, ...more] }: Selected): NodeCommand[] {
  if (direction.value !== "build" || outline.value.roots.every(({ ordered }) => ordered)) return [];
  const siblings = item?.parent?.items.filter((one) => isElement(one) && one.line) ?? [];
  const move = (by: number) => {
    const other = item && siblings.includes(item) ? siblings[siblings.indexOf(item) + by] : undefined;
    if (!item || !other || more.length > 0 || item.parent?.ordered) return undefined;
    return () => attempt(change((draft) => moveNode(draft, item, other)));
  };
  return [
    { label: "Move up", icon: "up", key: "Alt+ArrowUp", help: "Write it earlier", run: move(-1) },
    { label: "Move down", icon: "down", key: "Alt+ArrowDown", help: "Write it later", run: move(1) },
  ];
}

/** The selection goes on to the next node. */
async function deleteNodes(items: Item[]): Promise<void> {
  const stays = (row: Item) => !items.some(({ path }) => isWithin(row.path, path));
  const place = rows.value.findIndex((row) => !stays(row));
  await change((draft) => removeNodes(draft, items));
  const next = rows.value[place] ?? rows.value.at(-1);
  if (next) select(next);
}

function shapeCommands({ withAll, withOne }: Selected): NodeCommand[] {
  const add = (kind: "element" | "attribute") => withOne(isElement, (item) => askNewNodes(item, kind));
  return [
    { label: "+ Element", key: "e", help: "Add an element inside", run: add("element") },
    { label: "+ Attribute", key: "a", help: "Add an attribute", run: add("attribute") },
    { label: "Rename", icon: "edit", key: "F2", help: "Rename it", run: withOne(() => true, askNodeName) },
    {
      label: "Delete",
      icon: "trash",
      key: "Delete",
      help: "Delete it",
      run: withAll((items) => attempt(deleteNodes(items))),
    },
  ];
}

export const nodeCommands = computed((): NodeCommand[] => {
  const selected = new Selected();
  return [valueCommands, markCommands, checkCommands, shapeCommands, orderCommands].flatMap((commands) =>
    commands(selected),
  );
});
