// Changes by mouse and keyboard, which the engine must accept before they are made.

import { batch, effect } from "@preact/signals";

import { call, Refusal } from "./api";
import { deletedIds, setDeleted } from "./deleted";
import { applyEdits, draftOf, prepareDraft } from "./edit/apply";
import type { Draft, Edit } from "./edit/draft";
import { editor } from "./editor";
import { replaceText } from "./editors";
import type { Item } from "./items";
import { fetchOutline, isOutlined, refreshOutline, refreshPreview, showOutline } from "./refresh";
import { busyWith, isBusy, itemAt, notice, unfolded, yaml } from "./state";

export const draftOfMapping = (): Draft => draftOf(yaml.value);

effect(() => {
  const text = yaml.value;
  if (isBusy.value) return;
  // A text that this cannot parse is refused when an edit is tried.
  const timer = setTimeout(
    () =>
      void Promise.resolve(text)
        .then(prepareDraft)
        .catch(() => undefined),
    200,
  );
  return () => clearTimeout(timer);
});

async function requireOutline(text: string): Promise<void> {
  try {
    if (!isOutlined(text)) showOutline(text, await fetchOutline(text));
  } catch (error) {
    throw error instanceof Refusal ? new Error("The YAML has a mistake. Correct it or undo it first.") : error;
  }
}

async function applyChange(edits: Edit[]): Promise<void> {
  const before = yaml.value;
  notice.value = undefined;
  await requireOutline(before);
  const { yaml: after, outline, deleted, sideEffects } = await applyEdits(before, edits, fetchOutline);
  if (yaml.value !== before) {
    void refreshOutline();
    throw new Error("The YAML changed meanwhile. Try again.");
  }
  const effects = deleted.length > 0 ? setDeleted.of([...deletedIds.value, ...deleted]) : undefined;
  batch(() => {
    showOutline(after, outline);
    if (after !== before || effects) replaceText(editor, after, { effects });
    if (after === before) refreshPreview();
    if (sideEffects.length > 0)
      notice.value = { text: [notice.value?.text, `With that, ${sideEffects.join("; ")}.`].join(" ").trim() };
  });
}

let lastChange = Promise.resolve();

/** Edits the mapping, one change after another. One that the engine refuses is not made, and throws its reason. */
export function change(...edits: Edit[]): Promise<void> {
  const result = busyWith(lastChange.then(() => applyChange(edits)));
  lastChange = result.catch(() => undefined);
  return result;
}

/** For an edit that looks into the items, whose insides may have to be fetched first. */
export async function changeInside(items: Item[], edit: (draft: Draft, items: Item[]) => void): Promise<void> {
  const closed = items.filter((item) => item.unloaded && !item.holdsText);
  if (closed.length > 0) {
    unfolded.value = new Map([...unfolded.value, ...closed.map(({ id }) => [id, true] as const)]);
    await refreshOutline();
  }
  await change((draft) =>
    edit(
      draft,
      items.map((item) => itemAt(item.path) ?? item),
    ),
  );
}

export const changesMade = (): Promise<void> => lastChange;

export async function inferMapping(): Promise<void> {
  replaceText(editor, (await call("infer", {})).yaml, { staysPut: true });
}
