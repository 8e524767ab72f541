// The dialogs about tables and their columns.

import type { Column, Table } from "../api";
import { change, draftOfMapping } from "../change";
import { addComputed, setFilter, setXPath, statedType, updateColumn, type ColumnForm } from "../edit/columns";
import { pairOf, textOf } from "../edit/draft";
import { listNamedFields } from "../edit/fields";
import { addToList, listedColumns } from "../edit/lists";
import { pathsFrom } from "../edit/nodes";
import { renameTable } from "../edit/renames";
import type { Item } from "../items";
import { direction, itemAt, session } from "../state";
import { ask, type FormField } from "../view/dialog";
import { rowNumbers, totalsOf, wordsFor } from "./totals";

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
    fields: [{ key: "filter", label: "Keep the rows where", value: table.filter, words: wordsFor(table), help }],
    submit: ({ filter = "" }) =>
      change((draft) => {
        listNamedFields(draft, table, filter);
        setFilter(draft, table, filter);
      }),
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
  return { key: "expression", label, value, words: wordsFor(table), help: "SQL, such as qty * price or upper(name)." };
}

function xpathField(context: Item | undefined, value?: string): FormField {
  const help = `XPath, from ${context?.step}. Ctrl+Space lists the paths.`;
  return { key: "xpath", label: "XPath", value, words: context ? pathsFrom(context) : [], help };
}

const columnForm = (values: Record<string, string>): ColumnForm => ({ name: "", type: "", ...values });

function computedFields(table: Table): FormField[] {
  return [
    { key: "offer", label: "It holds", options: [["", "an expression"], ...rowNumbers, ...totalsOf(table.totals)] },
    { ...expressionField(table), isShown: ({ offer }) => !offer },
  ];
}

export function askNewColumn(table: Table, kind: "computed" | "xpath"): void {
  const isComputed = kind === "computed";
  ask({
    title: `Add ${isComputed ? "a computed" : "an XPath"} column to ${table.name}`,
    fields: [
      ...nameAndType("", isComputed ? "" : "text"),
      ...(isComputed ? computedFields(table) : [xpathField(itemAt(table.path))]),
    ],
    action: "Add",
    submit: ({ offer = "", ...values }) =>
      change((draft) => {
        const form = columnForm(offer ? { ...values, expression: offer } : values);
        if (!form.name || !(form.expression ?? form.xpath)) throw new Error("It needs a name and an expression.");
        if (table.names.includes(form.name)) throw new Error(`${table.name} has a column ${form.name} already.`);
        if (isComputed) return addComputed(draft, table, form);
        setXPath(draft, table.path, form.name, form);
        addToList(listedColumns(draft, table), form.name);
      }),
  });
}

function valueFields(table: Table, column: Column): FormField[] {
  const [isBuild, draft] = [direction.value === "build", draftOfMapping()];
  const written = (directive: string) => textOf(draft.directive(column.path ?? [], directive));
  const format: FormField = {
    key: "format",
    label: "Date format",
    value: column.format,
    help: `How the ${isBuild ? "file" : "XML"} spells it, such as dd/MM/yyyy.`,
    isShown: ({ type = "" }) => /date|time/.test(type) || column.format !== "",
  };
  const many: FormField = {
    value: written("$many"),
    key: "many",
    label: "If it occurs twice",
    options: [
      ["", "a bad row"],
      ["first", "take the first"],
      ["last", "take the last"],
      ["join", "join them"],
    ],
  };
  const firstRow: FormField = {
    value: written("$first-row"),
    key: "firstRow",
    label: "If rows differ in it",
    options: [
      ["", "they do not belong together"],
      ["true", "take the first row's value"],
    ],
    isShown: () => column.owner === undefined,
  };
  const entry = listedColumns(draft, table)?.items[table.columns.indexOf(column)];
  const impliedDecimals: FormField = {
    key: "impliedDecimals",
    label: "Implied decimals",
    value: textOf(pairOf(entry, "implied-decimals")?.value),
    help: "With 2, the file's 0001050 is 10.50.",
    isShown: ({ type = "" }) => type.startsWith("decimal") && !!pairOf(entry, "width"),
  };
  return isBuild
    ? [format, impliedDecimals, firstRow, expressionField(table, column.expression, "Compute it as")]
    : [format, many];
}

export function askColumn(table: Table, column: Column): void {
  const fields = nameAndType(
    column.name,
    column.maker === "compute" ? statedType(draftOfMapping(), table, column.name) : column.type,
  );
  if (column.maker === "$column") fields.push(...valueFields(table, column));
  else if (column.maker === "$xpath") fields.push(xpathField(itemAt(column.path), column.xpath));
  else if (column.expression !== undefined) fields.push(expressionField(table, column.expression));
  else fields.pop();
  ask({
    title: `${table.name}.${column.name}`,
    fields,
    submit: (values) =>
      change((draft) => {
        const form = columnForm({ format: column.format, ...values });
        if (!/^\S+$/.test(form.name)) throw new Error("A column's name is one word.");
        if (form.name !== column.name && table.names.includes(form.name))
          throw new Error(`${table.name} has a column ${form.name} already.`);
        listNamedFields(draft, table, form.expression ?? "");
        updateColumn(draft, table, column, form);
      }),
  });
}

/** One type for several columns. */
export function askType(table: Table, columns: Column[]): void {
  ask({
    title: `${columns.length} columns of ${table.name}`,
    fields: nameAndType("", columns[0]?.type ?? "text").slice(1),
    submit: ({ type = "" }) =>
      change((draft) => {
        for (const column of columns) {
          const { name, expression, xpath } = column;
          updateColumn(draft, table, column, { name, type, expression, xpath });
        }
      }),
  });
}
