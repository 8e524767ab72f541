// Keeps the outline and the preview in step with the mapping.

import { redoDepth, undoDepth } from "@codemirror/commands";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { batch } from "@preact/signals";

import { call, problemOf, type Direction, type OpenFile, type Outline } from "./api";
import { deletedNodes } from "./deleted";
import { mappingState } from "./editors";
import { editor } from "./editor";
import * as state from "./state";
import { busyWith, direction, hasOpen, outlineProblem, preview, session, yaml } from "./state";

const drawing = (text: string) => ({ yaml: text, direction: direction.value, layouts: state.layouts.value });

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
    if (turn !== outlineTurn) return;
    outlinedText = undefined;
    outlineProblem.value = problemOf(error);
  };
  return busyWith(fetchOutline(text).then(onAnswer, onProblem));
}

let previewTurn = 0;

async function showPreview(): Promise<void> {
  const turn = ++previewTurn;
  state.isPreviewing.value = true;
  const limits = { rows: state.rowLimit.value, readsAll: state.readsAll.value, queries: state.allowedQueries.value };
  const [answer, problem] = await call("preview", { ...drawing(yaml.value), ...limits }).then(
    (result) => [result, undefined] as const,
    (error: unknown) => [preview.value, problemOf(error)] as const,
  );
  if (turn !== previewTurn) return;
  // An older request that arrived later has taken this one's place.
  if (problem?.cancelled) return showPreview();
  batch(() => {
    [preview.value, state.waitingQueries.value] = answer && "waiting" in answer ? [null, answer.waiting] : [answer, []];
    state.previewProblem.value = problem;
    state.isPreviewing.value = false;
  });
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

/** Takes the open files, and turns to the one direction that they allow. */
export function takeFiles(files: OpenFile[]): void {
  session.value = { ...session.value, files };
  const isOneSided = hasOpen("table") !== hasOpen("sample") && !session.value.readsEmbedded;
  turnTo(!isOneSided ? direction.value : hasOpen("table") ? "build" : "flatten");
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

export async function start(): Promise<void> {
  session.value = await call("state", {});
  yaml.value = state.plainText(session.value.mapping);
  editor.setState(mappingState(yaml.value, [deletedNodes, EditorView.updateListener.of(onUpdate)]));
  takeFiles(session.value.files);
}
