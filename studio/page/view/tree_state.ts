// Which nodes are open, shown and selected.

import { computed, signal } from "@preact/signals";

import { showLine } from "../editors";
import { findings, type Finding } from "../findings";
import { lineage, walk, type Item } from "../items";
import { refreshOutline } from "../refresh";
import { editor } from "../editor";
import * as state from "../state";
import { roots, selectedIds, selection, unfolded } from "../state";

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
  if (item.unloaded) void refreshOutline();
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
  if (item.line) showLine(editor, item.line);
}

/** Opens the elements around it, and selects it. */
export function reveal(item: Item): void {
  unfolded.value = new Map([...unfolded.value, ...lineage(item.parent).map(({ id }) => [id, true] as const)]);
  select(item);
}

/** By the id of the row that shows their node, or else the closed element around it. */
export const findingsByRow = computed(() => {
  const byRow = new Map<string, Finding[]>();
  for (const finding of findings.value) {
    const around = lineage(finding.item).reverse();
    const row = around.find((item) => !isOpen(item)) ?? finding.item;
    if (row) byRow.set(row.id, [...(byRow.get(row.id) ?? []), finding]);
  }
  return byRow;
});

/** In the order of the tree. */
export const selectedInOrder = (): Item[] => walk(roots.value).filter((item) => selection.value.includes(item));

/** False if the key is none that moves or folds. */
export function navigate(event: KeyboardEvent, item: Item): boolean {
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
