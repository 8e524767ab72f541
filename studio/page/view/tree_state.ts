import { computed, signal } from "@preact/signals";

import { dropField, loopOver } from "../edit/inputs";
import { addColumns, removeNodes, toggleGroups, toggleKeys, toggleLoops } from "../edit/nodes";
import { showLine } from "../editors";
import { askConstant, askField, askInput, askNewNodes, askNodeName } from "../forms";
import { isElement, lineage, walk, type Item } from "../items";
import * as state from "../state";
import { attempt, change, direction, outline, roots, selectedIds, selection, unfolded } from "../state";

/** As many levels start open as fit in about this many rows. */
const usualRows = 45;

const openLevels = computed(() => {
  let [levels, rows] = [0, roots.value.length];
  for (let level = roots.value; level.length > 0 && !level.some((item) => item.unloaded); ++levels) {
    level = level.flatMap((item) => item.items);
    rows += level.length;
    if (rows > usualRows && (levels > 0 || roots.value.length > 1)) break;
  }
  return levels;
});

export const isMatch = (item: Item): boolean => {
  const wanted = state.search.value.trim().toLowerCase();
  return wanted !== "" && item.step.toLowerCase().includes(wanted);
};

const aroundMatches = computed(
  () =>
    new Set(
      walk(roots.value)
        .filter(isMatch)
        .flatMap((item) => lineage(item.parent)),
    ),
);

export function isOpen(item: Item): boolean {
  if (state.search.value.trim()) return aroundMatches.value.has(item) || unfolded.value.get(item.id) === true;
  return (
    unfolded.value.get(item.id) ?? (item.path.length <= openLevels.value || item.items.some((inner) => inner.line))
  );
}

export const rows = computed(() => {
  const shown = walk(roots.value, isOpen);
  if (!state.search.value.trim()) return shown;
  return shown.filter((item) => aroundMatches.value.has(item) || lineage(item).some(isMatch));
});

const cursorId = signal("");
export const cursor = computed(() => {
  const isShown = (id: string | undefined) => rows.value.find((item) => item.id === id);
  return isShown(cursorId.value) ?? isShown(selectedIds.value[0]) ?? rows.value[0];
});

export function fold(item: Item, open: boolean): void {
  unfolded.value = new Map(unfolded.value).set(item.id, open);
  if (item.unloaded) void state.refreshOutline();
}

export function select(item: Item, how: "alone" | "toggle" | "range" | "cursor" = "alone"): void {
  const ids = selectedIds.value;
  const [anchor, end] = [rows.value.findIndex(({ id }) => id === ids[0]), rows.value.indexOf(item)];
  const range = rows.value.slice(Math.min(anchor, end), Math.max(anchor, end) + 1).map(({ id }) => id);
  cursorId.value = item.id;
  if (how === "toggle")
    selectedIds.value = ids.includes(item.id) ? ids.filter((id) => id !== item.id) : [...ids, item.id];
  else if (how === "range" && anchor >= 0) selectedIds.value = anchor > end ? range.reverse() : range;
  else if (how !== "cursor") selectedIds.value = [item.id];
  if (item.line) showLine(state.editor, item.line);
}

/** In the order of the tree. */
export const selectedInOrder = (): Item[] => walk(roots.value).filter((item) => selection.value.includes(item));

export function receiver(item: Item, what: state.Dragged): (() => Promise<void>) | undefined {
  if (what.kind === "field") return () => dropField(what.input, what.field, item);
  if (what.kind === "input") return () => change((draft) => loopOver(draft, what.input, item));
  return undefined;
}

export interface NodeCommand {
  label: string;
  key: string;
  help: string;
  /** Unset if it does not suit the selection. */
  run?: () => void;
  isOn?: boolean;
}

export const nodeCommands = computed((): NodeCommand[] => {
  const items = selectedInOrder();
  const one = items.length === 1 ? items[0] : undefined;
  const all = (test: (item: Item) => unknown) => items.length > 0 && items.every(test);
  const edit = (suits: boolean, apply: typeof toggleLoops) =>
    suits ? () => attempt(change((draft) => apply(draft, items))) : undefined;
  const withOne = (suits: (item: Item) => unknown, run: (item: Item) => void) =>
    one && suits(one) ? () => run(one) : undefined;
  const isBuild = direction.value === "build";
  const { inputs } = outline.value;
  const hasFields = inputs.some((input) => input.fields.length > 0);
  const pickInput =
    inputs.some((input) => !input.table && input.fields.length > 0) &&
    withOne((item) => isElement(item) && !item.loop, askInput);
  const column = hasFields ? withOne((item) => item.holdsText, askField) : edit(items.length > 0, addColumns);
  const constant = {
    label: "Constant",
    key: "c",
    help: "Write a fixed text",
    run: withOne((item) => item.holdsText && !item.column, askConstant),
  };
  return [
    { label: "Column", key: "Enter", help: hasFields ? "Fill it from a column" : "Make columns", run: column },
    {
      label: "Loop",
      key: "l",
      help: "A row for each occurrence",
      isOn: all((item) => item.loop),
      run: pickInput || edit(all(isElement), toggleLoops),
    },
    {
      label: "Group",
      key: "g",
      help: "Repeats, and the rows inside carry its values",
      isOn: all((item) => item.group),
      run: edit(all(isElement), toggleGroups),
    },
    {
      label: "Key",
      key: "k",
      help: "Identifies a row",
      isOn: all((item) => item.key),
      run: edit(
        all((item) => item.column ?? (!isBuild && item.holdsText)),
        toggleKeys,
      ),
    },
    ...(isBuild ? [constant] : []),
    {
      label: "+ Element",
      key: "e",
      help: "Add an element inside",
      run: withOne(isElement, (item) => askNewNodes(item, "element")),
    },
    {
      label: "+ Attribute",
      key: "a",
      help: "Add an attribute",
      run: withOne(isElement, (item) => askNewNodes(item, "attribute")),
    },
    { label: "Rename", key: "F2", help: "Rename it in the mapping", run: withOne((item) => item.line, askNodeName) },
    {
      label: "Delete",
      key: "Delete",
      help: "Delete it from the mapping",
      run: edit(
        all((item) => item.line),
        removeNodes,
      ),
    },
  ];
});

function navigate(event: KeyboardEvent, item: Item): boolean {
  const index = rows.value.indexOf(item);
  const canOpen = item.unloaded ?? item.items.length > 0;
  if (event.key === " ") select(item, "toggle");
  else if (event.key === "ArrowRight" && canOpen && !isOpen(item)) fold(item, true);
  else if (event.key === "ArrowLeft" && canOpen && isOpen(item)) fold(item, false);
  else {
    const targets = {
      ArrowUp: rows.value[index - 1],
      ArrowDown: rows.value[index + 1],
      ArrowRight: item.items[0],
      ArrowLeft: item.parent,
      Home: rows.value[0],
      End: rows.value.at(-1),
    };
    if (!(event.key in targets)) return false;
    select(
      targets[event.key as keyof typeof targets] ?? item,
      event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "cursor" : "alone",
    );
  }
  return true;
}

export function onTreeKey(event: KeyboardEvent): void {
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
  const command = nodeCommands.value.find(({ key }) => isPlain && key.toLowerCase() === event.key.toLowerCase());
  command?.run?.();
  if (command || (cursor.value && navigate(event, cursor.value))) event.preventDefault();
}
