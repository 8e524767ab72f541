// The dialogs that change the mapping.

import type { Column, Table } from "./api";
import { setComputed, setFilter, setXPath, updateColumn, type ColumnForm } from "./edit/columns";
import { textOf } from "./edit/draft";
import { dropField, loopOver, titleOf } from "./edit/inputs";
import { addToList, listedColumns } from "./edit/lists";
import { addNodes, pathsFrom, renameTable, setConstant } from "./edit/nodes";
import { idOf, isAttribute, type Item } from "./items";
import { change, direction, draftOfMapping, itemAt, outline, selectedIds, session, unfolded } from "./state";
import { ask, type FormField } from "./view/dialog";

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
      const spelt = isAttribute(item) ? step.replace(/^@?/, "@") : step;
      await change((draft) => draft.renameNode(item.path, spelt));
      selectedIds.value = [idOf([...item.path.slice(0, -1), spelt])];
    },
  });
}

export function askConstant(item: Item): void {
  ask({
    title: `Always write in ${item.step}`,
    fields: [{ key: "text", label: "Text", value: item.constant, help: "Leave it empty to remove the constant." }],
    submit: ({ text = "" }) => change((draft) => setConstant(draft, item, text)),
  });
}

/** The keyboard's way to drag a field onto `item`. */
export function askField(item: Item): void {
  const choices = outline.value.inputs.flatMap((input) => input.fields.map((field) => ({ input, field })));
  const options = choices.map(
    ({ input, field }, index) => [String(index), `${titleOf(input)}: ${field.heading} (${field.example})`] as const,
  );
  ask({
    title: `Fill ${item.step}`,
    fields: [{ key: "choice", label: "From the column", options }],
    submit: async ({ choice }) => {
      const chosen = choices[Number(choice)];
      if (chosen) await dropField(chosen.input, chosen.field, item);
    },
  });
}

/** Likewise for a whole table. */
export function askInput(item: Item): void {
  const inputs = outline.value.inputs.filter((input) => !input.table);
  ask({
    title: `Repeat ${item.step}`,
    fields: [
      {
        key: "choice",
        label: "For each row of",
        options: inputs.map((input, index) => [String(index), titleOf(input)]),
      },
    ],
    submit: async ({ choice }) => {
      const input = inputs[Number(choice)];
      if (input) await change((draft) => loopOver(draft, input, item));
    },
  });
}

export function askTableName(table: Table): void {
  ask({
    title: `Rename ${table.name}`,
    fields: [{ key: "name", label: "Name", value: table.name }],
    action: "Rename",
    submit: ({ name = "" }) => change((draft) => renameTable(draft, table, name)),
  });
}

export function askFilter(table: Table): void {
  const help = "SQL, such as qty > 0 and sku like 'A%'. Leave it empty to keep all rows.";
  ask({
    title: `Filter ${table.name}`,
    fields: [{ key: "filter", label: "Keep the rows where", value: table.filter, words: table.names, help }],
    submit: ({ filter = "" }) => change((draft) => setFilter(draft, table, filter)),
  });
}

function nameAndType(name: string, type: string): FormField[] {
  const types = new Set([
    type,
    ...session.value.types.flatMap((kind) => (kind === "decimal" ? [kind, "decimal(2)"] : kind)),
  ]);
  return [
    { key: "name", label: "Name", value: name },
    {
      key: "type",
      label: "Type",
      value: type,
      options: [...types].map((one) => [one, one || "as the expression gives"]),
    },
  ];
}

function expressionField(table: Table, value?: string, label = "Expression"): FormField {
  return { key: "expression", label, value, words: table.names, help: "SQL, such as qty * price or upper(name)." };
}

function xpathField(context: Item | undefined, value?: string): FormField {
  const help = `XPath 1.0, from ${context?.step}. Ctrl+Space lists the paths.`;
  return { key: "xpath", label: "XPath", value, words: context ? pathsFrom(context) : [], help };
}

const columnForm = (values: Record<string, string>): ColumnForm => ({ name: "", type: "", ...values });

export function askNewColumn(table: Table, kind: "computed" | "xpath"): void {
  const isComputed = kind === "computed";
  ask({
    title: `Add ${isComputed ? "a computed" : "an XPath"} column to ${table.name}`,
    fields: [
      ...nameAndType("", isComputed ? "" : "text"),
      isComputed ? expressionField(table) : xpathField(itemAt(table.path)),
    ],
    action: "Add",
    submit: (values) =>
      change((draft) => {
        const form = columnForm(values);
        if (!form.name || !(form.expression ?? form.xpath)) throw new Error("It needs a name and an expression.");
        if (table.names.includes(form.name)) throw new Error(`${table.name} has a column ${form.name} already.`);
        if (isComputed) setComputed(draft, table, form.name, form);
        else setXPath(draft, table.path, form.name, form);
        addToList(listedColumns(draft, table), form.name);
      }),
  });
}

function valueFields(table: Table, column: Column): FormField[] {
  const help = `How the ${direction.value === "build" ? "file" : "XML"} spells it, such as dd/MM/yyyy.`;
  const format = { key: "format", label: "Date format", value: column.format, help };
  if (direction.value === "build") return [format, expressionField(table, column.expression, "Compute it as")];
  const many = textOf(draftOfMapping().directive(column.path ?? [], "$many"));
  const options = [
    ["", "a bad row"],
    ["first", "take the first"],
    ["last", "take the last"],
    ["join", "join them"],
  ] as const;
  return [format, { key: "many", label: "If it occurs twice", value: many, options }];
}

export function askColumn(table: Table, column: Column): void {
  const fields = nameAndType(column.name, column.type);
  if (column.maker === "$column") fields.push(...valueFields(table, column));
  else if (column.maker === "$xpath") fields.push(xpathField(itemAt(column.path), column.xpath));
  else if (column.expression !== undefined) fields.push(expressionField(table, column.expression));
  else fields.pop();
  ask({
    title: `${table.name}.${column.name}`,
    fields,
    submit: (values) =>
      change((draft) => {
        const form = columnForm(values);
        if (!/^\S+$/.test(form.name)) throw new Error("A column's name is one word.");
        if (form.name !== column.name && table.names.includes(form.name))
          throw new Error(`${table.name} has a column ${form.name} already.`);
        updateColumn(draft, table, column, form);
      }),
  });
}
