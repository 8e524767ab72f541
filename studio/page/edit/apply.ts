// One change, from the mapping's text to the text that the engine has accepted.

import { Refusal, type Outline, type Path } from "../api";
import { direction, itemAt, outline, session } from "../state";
import { Draft, type Edit } from "./draft";
import { followLinks, removeLists, sideEffects } from "./links";

export interface Edited {
  yaml: string;
  outline: Outline;
  /** The ids of nodes to hide from now on. */
  deleted: string[];
  /** What it did to tables that it did not name. */
  sideEffects: string[];
}

/** Under build, what is written first is shown first. The other way, the order of the keys is that of the columns. */
function goesBefore(path: Path, other: Path): boolean {
  const depth = path.findIndex((step, index) => step !== other[index]) + 1;
  const [one, sibling] = [itemAt(path.slice(0, depth)), itemAt(other.slice(0, depth))];
  if (direction.value !== "build" || !one?.parent || one.parent !== sibling?.parent) return false;
  return one.parent.items.indexOf(one) < one.parent.items.indexOf(sibling);
}

export const draftOf = (yaml: string, { steps }: Outline = outline.value): Draft =>
  new Draft(yaml, steps, { isAdded: (path) => !!itemAt(path)?.unknown, goesBefore });

type FetchOutline = (yaml: string) => Promise<Outline>;

let prepared: { yaml: string; outline: Outline; draft: Draft } | undefined;

/** Parses the mapping ahead of the next edit, which then shows sooner. */
export function prepareDraft(yaml: string): void {
  if (prepared?.yaml !== yaml || prepared.outline !== outline.value)
    prepared = { yaml, outline: outline.value, draft: draftOf(yaml) };
}

async function applyEdit(yaml: string, edit: Edit, fetchOutline: FetchOutline) {
  const before = outline.value;
  const draft = prepared?.yaml === yaml && prepared.outline === before ? prepared.draft : draftOf(yaml);
  prepared = undefined;
  const links = draft.loopsAndKeys();
  edit(draft);
  for (const kind of ["schema", "rules"] as const)
    draft.nameFiles(
      kind,
      session.value.files.flatMap((file) => (file.kind === kind ? file.fromMapping : [])),
    );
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
  // The page checks its text while the engine reads it.
  const answer = fetchOutline(text);
  answer.catch(() => undefined);
  draft.verify(text);
  const after = await answer;
  if (after.misfit && !before.misfit) throw new Refusal(after.misfit);
  return { draft, text, after };
}

/**
 * The state must have the outline of `yaml`, and each edit finds there the outline that the one before it left. Throws
 * the engine's reason if that refuses any result, and the outline is then as it was.
 */
export async function applyEdits(yaml: string, edits: Edit[], fetchOutline: FetchOutline): Promise<Edited> {
  const before = outline.value;
  const edited = { yaml, outline: before };
  const drafts: Draft[] = [];
  try {
    for (const edit of edits) {
      outline.value = edited.outline;
      const { draft, text, after } = await applyEdit(edited.yaml, edit, fetchOutline);
      [edited.yaml, edited.outline] = [text, after];
      drafts.push(draft);
    }
  } catch (error) {
    outline.value = before;
    throw error;
  }
  const named = drafts.flatMap((draft) => draft.named);
  const deleted = drafts.flatMap((draft) => draft.deleted);
  return { ...edited, deleted, sideEffects: sideEffects(before, edited.outline, named) };
}
