// Keeps the outline and the preview in step with the mapping.

import { redoDepth, undoDepth } from "@codemirror/commands";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { batch } from "@preact/signals";

import { call, problemOf, Refusal, type Direction, type Outline, type Session } from "./api";
import { deletedIds, deletedNodes } from "./deleted";
import { mappingState } from "./editors";
import { editor } from "./editor";
import { keepChoices, restoreChoices } from "./kept_choices";
import * as state from "./state";
import { busyWith, direction, hasOpen, outlineProblem, preview, session, yaml } from "./state";

export const drawing = (text: string) => ({
  yaml: text,
  direction: direction.value,
  readings: state.readings.value,
  sources: state.sources.value,
});

export function fetchOutline(text: string): Promise<Outline> {
  const wanted = [...state.unfolded.value].flatMap(([id, isOpen]) => (isOpen ? [id.split("\n")] : []));
  const search = state.search.value.trim();
  return call("outline", { ...drawing(text), wanted, search, wholeSchema: state.wholeSchema.value });
}

let outlinedText: string | undefined;
let outlineTurn = 0;
let scanTimer: number | undefined;

export const isOutlined = (text: string): boolean => outlinedText === text;

/** It replaces any that is still on its way, and is asked for again while the scan goes on. */
export function showOutline(text: string, answer: Outline): void {
  ++outlineTurn;
  outlinedText = text;
  batch(() => {
    state.outline.value = answer;
    outlineProblem.value = undefined;
  });
  clearTimeout(scanTimer);
  const wait = answer.roots.some((root) => root.count > 0) ? 300 : 30;
  if (!answer.scan.done) scanTimer = window.setTimeout(() => void refreshOutline(), wait);
}

export function refreshOutline(): Promise<void> {
  const [turn, text] = [++outlineTurn, yaml.value];
  clearTimeout(scanTimer);
  const onAnswer = (answer: Outline) => {
    if (turn === outlineTurn) showOutline(text, answer);
  };
  const onProblem = (error: unknown) => {
    if (turn !== outlineTurn || !(error instanceof Refusal)) return;
    outlinedText = undefined;
    outlineProblem.value = problemOf(error);
  };
  return busyWith(fetchOutline(text).then(onAnswer, onProblem));
}

let previewTurn = 0;

/** First the start of the input, and then, unless that was all of it, the whole run. */
async function showPreview(whole = false): Promise<void> {
  const turn = ++previewTurn;
  state.isPreviewing.value = true;
  const request = { ...drawing(yaml.value), whole, rows: state.rowLimit.value, queries: state.allowedQueries.value };
  const [answer, error] = await call("preview", request).then(
    (result) => [result, undefined] as const,
    (reason: unknown) => [preview.value, reason] as const,
  );
  if (turn !== previewTurn) return;
  const problem = error instanceof Refusal ? error.problem : undefined;
  // An older request that arrived later has taken this one's place.
  if (problem?.cancelled) return showPreview(whole);
  const [shown, waiting] = answer && "waiting" in answer ? [null, answer.waiting] : [answer, []];
  const goesOn = !error && shown?.partial !== undefined;
  batch(() => {
    // The lists that only the whole run has stay until it ends, so that the user can work through them.
    const { notes = [], leftBehind = [] } = preview.value ?? {};
    preview.value = goesOn ? { ...shown, notes, leftBehind } : shown;
    state.waitingQueries.value = waiting;
    state.previewProblem.value = problem;
    state.isPreviewing.value = goesOn;
  });
  if (goesOn) await showPreview(true);
}

export const refreshPreview = (): void => void busyWith(showPreview());

export function refresh(): void {
  void refreshOutline();
  refreshPreview();
}

export function turnTo(wanted: Direction): void {
  batch(() => {
    direction.value = wanted;
    // What is read is in the sample, but what is written may be anything that the schema allows.
    state.wholeSchema.value = wanted === "build";
    preview.value = null;
  });
  refresh();
}

/** The one direction that the open files allow, or else the present one. */
function directionOfFiles(): Direction {
  const isOneSided = hasOpen("table") !== hasOpen("sample") && !session.value.readsEmbedded;
  return !isOneSided ? direction.value : hasOpen("table") ? "build" : "flatten";
}

export function takeFiles({ files }: Session): void {
  session.value = { ...session.value, files };
  turnTo(directionOfFiles());
}

/** Waits for a pause in the typing. */
async function refreshAfterTyping(): Promise<void> {
  const typed = yaml.value;
  await new Promise((resolve) => setTimeout(resolve, 30));
  if (yaml.value === typed) refresh();
}

function onUpdate(update: ViewUpdate): void {
  state.canUndo.value = undoDepth(update.state) > 0;
  state.canRedo.value = redoDepth(update.state) > 0;
  if (!update.docChanged) return;
  yaml.value = update.state.doc.toString();
  const isTyped = update.transactions.some((one) => one.isUserEvent("input") || one.isUserEvent("delete"));
  if (isTyped) void busyWith(refreshAfterTyping());
  else if (isOutlined(yaml.value)) refreshPreview();
  else refresh();
}

/** Edits the session's mapping from now on, with nothing to undo. */
export function takeMapping(opened: Session): void {
  batch(() => {
    session.value = opened;
    yaml.value = state.plainText(opened.mapping);
    state.canUndo.value = state.canRedo.value = false;
    state.fateOnDisk.value = undefined;
    deletedIds.value = [];
  });
  editor.setState(mappingState(yaml.value, [deletedNodes, EditorView.updateListener.of(onUpdate)]));
  turnTo(directionOfFiles());
}

export async function start(): Promise<void> {
  restoreChoices();
  session.value = await call("state", {});
  keepChoices();
  takeMapping(session.value);
}
