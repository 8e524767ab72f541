// What the toolbar and the keys do with the selected nodes.

import { computed } from "@preact/signals";

import { change, changeInside } from "../change";
import { addColumns, removeNodes, toggleGroups, toggleKeys, toggleLoops } from "../edit/nodes";
import { askField, askInput } from "../forms/inputs";
import { askNewNodes, askNodeName, askTable, askValue } from "../forms/nodes";
import { isElement, type Item } from "../items";
import { attempt, direction, outline } from "../state";
import type { IconName } from "./parts";
import { selectedInOrder } from "./tree_state";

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
      ? { label: "Value", key: "v", help: "Write a fixed text, a count or a sum", run: value }
      : { label: "To a table", icon: "table", key: "t", help: "Make columns in a table that you choose", run: toTable },
  ];
}

function markCommands({ all, edit, withOne }: Selected): NodeCommand[] {
  const hasFields = outline.value.inputs.some((input) => input.fields.length > 0);
  const pickInput = hasFields ? withOne((item) => isElement(item) && !item.loop, askInput) : undefined;
  const canBeKey = (item: Item) => item.column ?? (direction.value === "flatten" && item.holdsText);
  const [loop, group, key] = [
    pickInput ?? edit(isElement, toggleLoops),
    edit(isElement, toggleGroups),
    edit(canBeKey, toggleKeys),
  ];
  return [
    { label: "Loop", key: "l", help: "A row for each occurrence", isOn: all((item) => item.loop), run: loop },
    { label: "Group", key: "g", help: "Its rows carry its values", isOn: all((item) => item.group), run: group },
    { label: "Key", key: "k", help: "Identifies a row", isOn: all((item) => item.key), run: key },
  ];
}

function shapeCommands({ edit, withOne }: Selected): NodeCommand[] {
  const add = (kind: "element" | "attribute") => withOne(isElement, (item) => askNewNodes(item, kind));
  return [
    { label: "+ Element", key: "e", help: "Add an element inside", run: add("element") },
    { label: "+ Attribute", key: "a", help: "Add an attribute", run: add("attribute") },
    { label: "Rename", icon: "edit", key: "F2", help: "Rename it", run: withOne(() => true, askNodeName) },
    { label: "Delete", icon: "trash", key: "Delete", help: "Delete it", run: edit(() => true, removeNodes) },
  ];
}

export const nodeCommands = computed((): NodeCommand[] => {
  const selected = new Selected();
  return [...valueCommands(selected), ...markCommands(selected), ...shapeCommands(selected)];
});
