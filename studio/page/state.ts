import { redoDepth, undoDepth } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import { batch, computed, signal } from "@preact/signals";

import { call, problemOf } from "./api";
import type { Direction, Field, Input, MappingFile, Outline, Path, Preview, Problem, Session } from "./api";
import { Draft } from "./edit/draft";
import { mappingState, replaceText } from "./editors";
import { idOf, itemsOf, walk, type Item } from "./items";

/** Its text is the mapping, and its history is the undo of the whole page. */
export const editor = new EditorView();
export const yaml = signal("");
export const canUndo = signal(false);
export const canRedo = signal(false);

export const session = signal<Session>({
  mapping: { path: "", named: false, yaml: "", revision: "" },
  files: [],
  types: [],
});
export const direction = signal<Direction>("flatten");
export const asRecords = signal<boolean | undefined>(undefined);
export const search = signal("");
/** By item: what the user has opened or closed. */
export const unfolded = signal(new Map<string, boolean>());
export const rowLimit = signal(50);
export const readsAll = signal(false);

/** That of the last mapping that had no mistake. */
export const outline = signal<Outline>({
  roots: [],
  tables: [],
  inputs: [],
  steps: {},
  scan: { done: true, progress: 0 },
});
export const outlineProblem = signal<Problem | undefined>(undefined);
export const preview = signal<Preview | null>(null);
export const previewProblem = signal<Problem | undefined>(undefined);
export const isPreviewing = signal(false);

export const roots = computed(() => itemsOf(outline.value.roots));
export const itemsById = computed(() => new Map(walk(roots.value).map((item) => [item.id, item])));
export const itemAt = (path: Path | undefined): Item | undefined => path && itemsById.value.get(idOf(path));
export const selectedIds = signal<string[]>([]);
export const selection = computed(() => selectedIds.value.flatMap((id) => itemsById.value.get(id) ?? []));
export const shownTab = signal("");

export type Dragged =
  | { kind: "nodes"; items: Item[] }
  | { kind: "column"; table: string; index: number }
  | { kind: "field"; input: Input; field: Field }
  | { kind: "input"; input: Input };
export const dragged = signal<Dragged | undefined>(undefined);

export const notice = signal<{ text: string; isError?: boolean } | undefined>(undefined);

/** The file's text as the editor holds it. */
export const plainText = (file: MappingFile): string => file.yaml.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
export const isUnsaved = computed(() => yaml.value !== plainText(session.value.mapping));

const drawing = (text: string) => ({ yaml: text, direction: direction.value, asRecords: asRecords.value });

function fetchOutline(text: string): Promise<Outline> {
  const wanted = [...unfolded.value].flatMap(([id, isOpen]) => (isOpen ? [id.split("\n")] : []));
  return call("outline", { ...drawing(text), wanted, search: search.value.trim() });
}

let outlinedText: string | undefined;
let outlineTurn = 0;
let scanTimer: number | undefined;

/** It replaces any that is still on its way, and is asked for again while the scan goes on. */
function showOutline(text: string, answer: Outline): void {
  ++outlineTurn;
  outlinedText = text;
  batch(() => {
    outline.value = answer;
    outlineProblem.value = undefined;
  });
  clearTimeout(scanTimer);
  const wait = answer.roots.some((root) => root.count > 0) ? 300 : 30;
  if (!answer.scan.done) scanTimer = window.setTimeout(() => void refreshOutline(), wait);
}

export async function refreshOutline(): Promise<void> {
  const turn = ++outlineTurn;
  clearTimeout(scanTimer);
  try {
    const text = yaml.value;
    const answer = await fetchOutline(text);
    if (turn === outlineTurn) showOutline(text, answer);
  } catch (error) {
    if (turn !== outlineTurn) return;
    outlinedText = undefined;
    outlineProblem.value = problemOf(error);
  }
}

let previewTurn = 0;

export async function refreshPreview(): Promise<void> {
  const turn = ++previewTurn;
  isPreviewing.value = true;
  const request = { ...drawing(yaml.value), rows: rowLimit.value, readsAll: readsAll.value };
  const [answer, problem] = await call("preview", request).then(
    (result) => [result, undefined] as const,
    (error: unknown) => [preview.value, problemOf(error)] as const,
  );
  if (turn !== previewTurn) return;
  // An older request that arrived later has taken this one's place.
  if (problem?.cancelled) return refreshPreview();
  batch(() => {
    preview.value = answer;
    previewProblem.value = problem;
    isPreviewing.value = false;
  });
}

export function refresh(): void {
  void refreshOutline();
  void refreshPreview();
}

export function turnTo(wanted: Direction): void {
  batch(() => {
    direction.value = wanted;
    preview.value = null;
  });
  refresh();
}

/** Takes the open files, and turns to the one direction that they allow. */
export function takeFiles(files: Session["files"]): void {
  session.value = { ...session.value, files };
  const has = (kind: string) => files.some((file) => file.kind === kind);
  const isOneSided = has("table") !== has("sample") && !/^embedded:/m.test(yaml.value);
  turnTo(!isOneSided ? direction.value : has("table") ? "build" : "flatten");
}

export async function start(): Promise<void> {
  session.value = await call("state", {});
  yaml.value = plainText(session.value.mapping);
  let typingTimer: number | undefined;
  const onChange = (isTyped: boolean) => {
    yaml.value = editor.state.doc.toString();
    canUndo.value = undoDepth(editor.state) > 0;
    canRedo.value = redoDepth(editor.state) > 0;
    clearTimeout(typingTimer);
    if (isTyped) typingTimer = window.setTimeout(refresh, 40);
    else if (outlinedText === yaml.value) void refreshPreview();
    else refresh();
  };
  editor.setState(mappingState(yaml.value, onChange));
  takeFiles(session.value.files);
}

export const draftOfMapping = (): Draft =>
  new Draft(yaml.value, outline.value.steps, (path) => !!itemAt(path)?.unknown);

async function applyChange(edit: (draft: Draft) => void): Promise<void> {
  const before = yaml.value;
  if (outlinedText !== before) {
    const mistake = new Error("The YAML has a mistake. Correct it or undo it first.");
    showOutline(before, await fetchOutline(before).catch(() => Promise.reject(mistake)));
  }
  const draft = draftOfMapping();
  edit(draft);
  draft.nameSchemas(session.value.files.filter((file) => file.kind === "schema").map((file) => file.fromMapping));
  const after = draft.text();
  const answer = await fetchOutline(after);
  if (yaml.value !== before) throw new Error("The YAML changed meanwhile. Try again.");
  batch(() => {
    showOutline(after, answer);
    if (after !== before) replaceText(editor, after);
  });
}

let lastChange = Promise.resolve();

/** Edits the mapping, one change after another. One that the engine refuses is not made, and throws its reason. */
export function change(edit: (draft: Draft) => void): Promise<void> {
  const result = lastChange.then(() => applyChange(edit));
  lastChange = result.catch(() => undefined);
  return result;
}

export const changesMade = (): Promise<void> => lastChange;

/** For work that no dialog waits for: a failure becomes a notice. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    const { cause, hint } = problemOf(error);
    notice.value = { text: hint ? `${cause} (${hint})` : cause, isError: true };
  });
}
