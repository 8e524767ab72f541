// The dialogs about nodes of the tree.

import type { Table } from "../api";
import { change, changeInside, draftOfMapping } from "../change";
import { textOf } from "../edit/draft";
import { listNamedFields } from "../edit/fields";
import { tableNamed } from "../edit/lists";
import { addColumnsTo, addNodes, addTables, renameNode, repeaterOf, setValue, valueDirectives } from "../edit/nodes";
import { idOf, isAttribute, loopAround, type Item } from "../items";
import { outline, selectedIds, unfolded } from "../state";
import { ask } from "../view/dialog";
import { rowNumbers, scopeOf, totalsOf, wordsFor } from "./totals";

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

/** Where a row has several of a value, the user says what is to become of them. */
export async function dropOnTable(items: Item[], table: Table): Promise<void> {
  const add = (many?: string) => changeInside(items, (draft, loaded) => addColumnsTo(draft, loaded, table, many));
  const [repeater] = items.flatMap((item) => repeaterOf(item, table) ?? []);
  if (!repeater) return add();
  const options = [
    ["table", "a table of their own"],
    ["join", "one text, with | between them"],
    ["first", "the first alone"],
    ["last", "the last alone"],
  ] as const;
  ask({
    title: `A row of ${table.name} has several ${repeater.step}`,
    fields: [{ key: "many", label: "Make of them", options }],
    submit: ({ many }) => (many === "table" ? changeInside(items, addTables) : add(many)),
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
      if (table) await dropOnTable(items, table);
    },
  });
}

/** What else than a column a node can hold. Each choice is a directive and its text. */
function valueChoices(scope: Item | undefined, table: Table | undefined): Map<string, string> {
  // Flatten checks a $count or a $sum against the rows inside, which a summary does not have.
  const stated = (total: string) => (table?.summarizes ? null : /^(count|sum)\((.*)\)$/.exec(total));
  const asDirective = ([total, words]: [string, string]): [string, string] => {
    const parts = stated(total);
    return [parts ? `$${parts[1]} ${parts[2]}` : `$compute ${total}`, words];
  };
  const keys = (table?.groupedBy ?? []).map((name): [string, string] => [name, `its ${name}`]);
  return new Map([
    ["$value", "a fixed text"],
    ["$compute", "an expression"],
    ["$ref now", "the date and time of the run"],
    ...[...keys, ...((scope?.loop ?? scope?.group) ? rowNumbers : []), ...totalsOf(scope?.totals ?? [])].map(
      asDirective,
    ),
    ["$compute document_number()", "the number of the document"],
  ]);
}

export function askValue(item: Item): void {
  const [draft, scope, table] = [draftOfMapping(), scopeOf(item), tableNamed(loopAround(item)?.loop)];
  const directive = valueDirectives.find((name) => draft.directive(item.path, name)) ?? "$value";
  const old = textOf(draft.directive(item.path, directive));
  const choices = valueChoices(scope, table);
  const isTyped = choices.has(directive) && !choices.has(`${directive} ${old}`);
  const chosen = isTyped ? directive : `${directive} ${old}`;
  if (!choices.has(chosen)) choices.set(chosen, old);
  if (item.constant) choices.set("", "nothing");
  const typed = (key: string) => ({
    key,
    value: key === directive ? old : "",
    isShown: ({ choice }: Record<string, string>) => choice === key,
  });
  ask({
    title: `The value of ${item.step}`,
    fields: [
      { key: "choice", label: "Write", value: chosen, options: [...choices] },
      { ...typed("$value"), label: "Text" },
      {
        ...typed("$compute"),
        label: "Expression",
        words: wordsFor(table, scope?.totals),
        help: "SQL, such as qty * price.",
      },
    ],
    submit: (values) => {
      const [, name = "", argument] = /^(\S*)(?: (.*))?/s.exec(values.choice ?? "") ?? [];
      const text = argument ?? values[name] ?? "";
      return change((changed) => {
        if (name === "$compute") listNamedFields(changed, table, text);
        setValue(changed, item, name, text);
      });
    },
  });
}
