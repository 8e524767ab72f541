// One edit, from the mapping's text to the text that the engine has accepted.

import type { Outline } from "../api";
import { direction, itemAt, outline, session } from "../state";
import { Draft } from "./draft";
import { followLinks, removeLists, sideEffects } from "./links";

export interface Edited {
  yaml: string;
  outline: Outline;
  /** The ids of nodes to hide from now on. */
  deleted: string[];
  /** What it did to tables that it did not name. */
  sideEffects: string[];
}

export const draftOf = (yaml: string, { steps }: Outline = outline.value): Draft =>
  new Draft(yaml, steps, (path) => !!itemAt(path)?.unknown);

/** The state must have the outline of `yaml`. Throws the engine's reason if that refuses the result. */
export async function applyEdit(
  yaml: string,
  edit: (draft: Draft) => void,
  fetchOutline: (yaml: string) => Promise<Outline>,
): Promise<Edited> {
  const before = outline.value;
  const draft = draftOf(yaml);
  const links = draft.loopsAndKeys();
  edit(draft);
  draft.nameSchemas(session.value.files.filter((file) => file.kind === "schema").map((file) => file.fromMapping));
  // In the other direction a list describes a file, which an edit does not change.
  const hasLists = draft.tableNames().some((name) => draft.find("tables", name, "columns"));
  if (direction.value === "flatten" && hasLists && draft.loopsAndKeys() !== links) {
    const unlisted = draftOf(draft.text());
    removeLists(unlisted);
    // Some mappings do not load without their lists, and keep them as they are.
    const answer = await fetchOutline(unlisted.text()).catch(() => undefined);
    if (answer) followLinks(draft, before, answer);
  }
  const text = draft.text();
  const after = await fetchOutline(text);
  return { yaml: text, outline: after, deleted: draft.deleted, sideEffects: sideEffects(before, after, draft.named) };
}
