// Small pieces that several panes use.

import type { ComponentChildren, JSX } from "preact";

import type { Problem } from "../api";
import { attempt, dragged, type Dragged } from "../state";

const icons = {
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h7v7H6zM3 10V3h7",
  check: "M3 8.5 6.5 12 13 4.5",
  down: "M8 3v10M4 9l4 4 4-4",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  filter: "M2.5 3.5h11L9.5 8.5v4l-3-1.5V8.5z",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  key: "M7.5 8a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0H14v2.5M11.5 8v2",
  link: "M3 3v4a3 3 0 0 0 3 3h7M10.5 7.5 13 10l-2.5 2.5",
  layout: "M2.5 5h11M2.5 11h11M6 3v4M10.5 9v4",
  redo: "M10.5 3.5 13.5 6.5l-3 3M13 6.5H6a3.25 3.25 0 0 0 0 6.5h2",
  split: "M8 2v12M2.5 6h3M2.5 10h3M10.5 6h3M10.5 10h3",
  sum: "M12 3H4l4.5 5L4 13h8",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  trash: "M3 4.5h10M6.5 4V2.5h3V4M4.5 4.5l.5 9h6l.5-9",
  up: "M8 13V3M4 7l4-4 4 4",
  undo: "M5.5 3.5 2.5 6.5l3 3M3 6.5h7a3.25 3.25 0 0 1 0 6.5H8",
};
export type IconName = keyof typeof icons;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={icons[name]} />
    </svg>
  );
}

export function IconButton({
  icon,
  label,
  ...rest
}: { icon: IconName; label: string } & JSX.IntrinsicElements["button"]) {
  return (
    <button type="button" class="plain" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function ProblemText({ problem, hidesPlace }: { problem: Problem; hidesPlace?: boolean }) {
  const place = [problem.source, problem.line].filter(Boolean).join(":");
  return (
    <div class="problem" role="alert">
      {place && !hidesPlace && <b>{place} </b>}
      {problem.cause}
      {problem.hint && <small>{problem.hint}</small>}
    </div>
  );
}

export const classes = (flags: Record<string, unknown>): string =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function dragSource(what: () => Dragged) {
  const onDragStart = (event: DragEvent) => {
    event.stopPropagation();
    // Some browsers start no drag without data. As plain text, the editor would take it.
    event.dataTransfer?.setData("application/x-xmlmap", "");
    dragged.value = what();
  };
  return { draggable: true, onDragStart };
}

/** `receive` says what a drop would do, or nothing if it has no use for what is dragged. */
export function dropTarget(receive: (what: Dragged) => (() => Promise<void>) | undefined) {
  const handle = (event: DragEvent & { currentTarget: Element }) => {
    const work = dragged.value && receive(dragged.value);
    if (!work) return;
    event.preventDefault();
    event.stopPropagation();
    event.currentTarget.toggleAttribute("data-over", event.type === "dragover");
    if (event.type !== "drop") return;
    dragged.value = undefined;
    attempt(Promise.resolve().then(work));
  };
  return { onDragEnter: handle, onDragOver: handle, onDragLeave: handle, onDrop: handle };
}

/** Up and Down move the focus among the elements that match `selector`. */
export function moveFocus(event: KeyboardEvent & { currentTarget: Element }, selector: string): void {
  if ((event.key !== "ArrowUp" && event.key !== "ArrowDown") || event.altKey) return;
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  all[all.findIndex((element) => element === document.activeElement) + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
  event.preventDefault();
}
