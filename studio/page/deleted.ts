// A node of a sample or schema cannot be taken out of its file, so deleting it hides it. The list is part of the
// editor's state, which gives it the same undo as the mapping.

import { invertedEffects } from "@codemirror/commands";
import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";

export const deletedIds = signal<string[]>([]);
export const setDeleted = StateEffect.define<string[]>();

const field = StateField.define<string[]>({
  create: () => [],
  update: (ids, { effects }) => effects.reduce((last, effect) => (effect.is(setDeleted) ? effect.value : last), ids),
});

export const deletedNodes: Extension = [
  field,
  invertedEffects.of(({ effects, startState }) =>
    effects.some((effect) => effect.is(setDeleted)) ? [setDeleted.of(startState.field(field))] : [],
  ),
  EditorView.updateListener.of(({ state }) => (deletedIds.value = state.field(field))),
];
