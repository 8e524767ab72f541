import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { direction, selectedIds } from "../state";
import { classes } from "./parts";
import { rows } from "./tree_state";

interface Wire {
  node: string;
  curve: string;
  isLoop: boolean;
  /** An end is scrolled out of sight, or inside a closed element. */
  isCut: boolean;
  /** It would lead off the pane, and many such only hide the others. */
  isAstray: boolean;
}

/** The node, or the outermost closed element around it. */
function shownFor(id: string, shown: Set<string>): string {
  return shown.has(id) || !id.includes("\n") ? id : shownFor(id.slice(0, id.lastIndexOf("\n")), shown);
}

function measure(board: Element): Wire[] {
  const [tree, cards] = [board.querySelector(".tree"), board.querySelector(".cards")];
  if (!tree || !cards) return [];
  const origin = board.getBoundingClientRect();
  const shown = new Set(rows.value.map(({ id }) => id));
  const drawn = new Map([...tree.querySelectorAll<HTMLElement>("[data-node]")].map((row) => [row.dataset.node, row]));
  const heightIn = (pane: Element, row: Element) => {
    const [{ top, bottom }, box] = [pane.getBoundingClientRect(), row.getBoundingClientRect()];
    const middle = box.top + box.height / 2;
    return { y: Math.max(top, Math.min(bottom, middle)) - origin.top, isHidden: middle < top || middle > bottom };
  };
  const [treeSide, cardSide] =
    direction.value === "flatten" ? (["right", "left"] as const) : (["left", "right"] as const);
  return [...cards.querySelectorAll<HTMLElement>("[data-from]")].flatMap((column) => {
    const node = column.dataset.from ?? "";
    const row = drawn.get(shownFor(node, shown));
    if (!row) return [];
    const [from, to] = [heightIn(tree, row), heightIn(cards, column)];
    if (from.isHidden && to.isHidden) return [];
    const [x1, x2] = [
      tree.getBoundingClientRect()[treeSide] - origin.left,
      column.getBoundingClientRect()[cardSide] - origin.left,
    ];
    const curve = `M${x1} ${from.y}C${(x1 + x2) / 2} ${from.y} ${(x1 + x2) / 2} ${to.y} ${x2} ${to.y}`;
    return [
      {
        node,
        curve,
        isLoop: column.tagName === "HEADER",
        isAstray: from.isHidden || to.isHidden,
        isCut: from.isHidden || to.isHidden || row !== drawn.get(node),
      },
    ];
  });
}

/** The lines between nodes and columns. They follow whatever the two panes beside them show. */
export function Wires() {
  const svg = useRef<SVGSVGElement>(null);
  const [wires, setWires] = useState<Wire[]>([]);
  useLayoutEffect(() => {
    const board = svg.current?.parentElement;
    if (!board) return;
    // Once for each frame, since measuring lays the page out.
    let frame = 0;
    const update = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => setWires(measure(board)));
    };
    const [changes, sizes] = [new MutationObserver(update), new ResizeObserver(update)];
    for (const pane of board.querySelectorAll(".pane"))
      changes.observe(pane, { childList: true, subtree: true, attributeFilter: ["data-from"] });
    sizes.observe(board);
    board.addEventListener("scroll", update, true);
    return () => {
      changes.disconnect();
      sizes.disconnect();
      board.removeEventListener("scroll", update, true);
    };
  }, []);
  const isSelected = (wire: Wire) => selectedIds.value.includes(wire.node);
  return (
    <svg class="wires" ref={svg} aria-hidden="true">
      {[...wires.filter((wire) => !isSelected(wire) && !wire.isAstray), ...wires.filter(isSelected)].map((wire) => (
        <path d={wire.curve} class={classes({ loop: wire.isLoop, cut: wire.isCut, selected: isSelected(wire) })} />
      ))}
    </svg>
  );
}
