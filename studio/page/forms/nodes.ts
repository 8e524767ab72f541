// The dialogs about nodes of the tree.

import { change, changeInside, draftOfMapping } from "../change";
import { textOf } from "../edit/draft";
import { tableNamed } from "../edit/lists";
import { addColumnsTo, addNodes, renameNode, setValue, valueDirectives } from "../edit/nodes";
import { idOf, isAttribute, loopAround, type Item } from "../items";
import { outline, selectedIds, unfolded } from "../state";
import { ask } from "../view/dialog";

export function askNewNodes(parent: Item | undefined, kind: "element" | "attribute"): void {
  ask({
    title: parent ? `Add an ${kind} to ${parent.step}` : "Name the root element",
    fields: [{ key: "names", label: "Name", help: parent && "For several, put commas between them." }],
    action: "Add",
    submit: async ({ names = "" }) => {
      const steps = names.split(",").flatMap((name) => name.trim() || []);
      if (steps.length === 0) throw new Error("Type a name.");
      const spelt = steps.map((step) => (kind === "attribute" ? step.replace(/^@?/, "@") : step));
      await change((draft) => addNodes(draft, parent, spelt));
      if (parent) unfolded.value = new Map(unfolded.value).set(parent.id, true);
      selectedIds.value = spelt.map((step) => idOf([...(parent?.path ?? []), step]));
    },
  });
}

export function askNodeName(item: Item): void {
  ask({
    title: `Rename ${item.step}`,
    fields: [
      { key: "step", label: "Name", value: item.step, help: "A step may have a condition, as in phone[@type='home']." },
    ],
    action: "Rename",
    submit: async ({ step = "" }) => {
      if (!step) throw new Error("Type a name.");
      const spelt = isAttribute(item) ? step.replace(/^@?/, "@") : step;
      await change((draft) => renameNode(draft, item, spelt));
      selectedIds.value = [idOf([...item.path.slice(0, -1), spelt])];
    },
  });
}

/** The keyboard's way to drag nodes onto a table. */
export function askTable(items: Item[]): void {
  const options = outline.value.tables.map(({ name }) => [name, name] as const);
  ask({
    title: "Make columns",
    fields: [{ key: "name", label: "In the table", options, value: loopAround(items[0])?.loop }],
    submit: async ({ name }) => {
      const table = tableNamed(name);
      if (table) await changeInside(items, (draft, loaded) => addColumnsTo(draft, loaded, table));
    },
  });
}

/** What else than a column a node can hold. Each choice is a directive and its text. */
function valueChoices(): Map<string, string> {
  const choices = new Map([
    ["$value", "a fixed text"],
    ["$ref now", "the date and time of the run"],
  ]);
  for (const { name, columns } of outline.value.tables) {
    choices.set(`$count ${name}`, `the number of rows of ${name}`);
    for (const column of columns.filter(({ number, maker, owner }) => number && maker && owner === name))
      choices.set(`$sum ${name}.${column.name}`, `the sum of ${name}.${column.name}`);
  }
  return choices;
}

export function askValue(item: Item): void {
  const draft = draftOfMapping();
  const directive = valueDirectives.find((name) => draft.directive(item.path, name)) ?? "$value";
  const old = textOf(draft.directive(item.path, directive));
  const [chosen, fixed] = directive === "$value" ? [directive, old] : [`${directive} ${old}`, ""];
  const choices = valueChoices();
  if (!choices.has(chosen)) choices.set(chosen, old);
  if (item.constant) choices.set("", "nothing");
  ask({
    title: `The value of ${item.step}`,
    fields: [
      { key: "choice", label: "Write", value: chosen, options: [...choices] },
      { key: "text", label: "Text", value: fixed, isShown: ({ choice }) => choice === "$value" },
    ],
    submit: ({ choice = "", text = "" }) => {
      const [name = "", argument = text] = choice.split(" ");
      return change((changed) => setValue(changed, item, name, argument));
    },
  });
}
