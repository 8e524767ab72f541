// The dialogs about the files that build reads.

import type { Field, Input, Layout, Table } from "../api";
import { change, draftOfMapping } from "../change";
import { textOf } from "../edit/draft";
import { titleOf } from "../edit/fields";
import { setText, splitField, textKeysOf } from "../edit/inputs";
import type { Item } from "../items";
import { fileName } from "../saving";
import { outline, readings } from "../state";
import { ask, type FormField } from "../view/dialog";
import { Widths, widthsIn } from "../view/widths";
import { dropFields, dropInput } from "./drops";

/** The keyboard's way to drag a field onto `item`. */
export function askField(item: Item): void {
  const choices = outline.value.inputs.flatMap((input) => input.fields.map((field) => ({ input, field })));
  const options = choices.map(
    ({ input, field }, index) =>
      [String(index), `${titleOf(input)}: ${field.heading} (${field.examples[0] ?? ""})`] as const,
  );
  ask({
    title: `Fill ${item.step}`,
    fields: [{ key: "choice", label: "From the column", options }],
    submit: async ({ choice }) => {
      const chosen = choices[Number(choice)];
      if (chosen) await dropFields(chosen.input, [chosen.field], item);
    },
  });
}

/** Likewise for a whole table. */
export function askInput(item: Item): void {
  const inputs = outline.value.inputs.filter((input) => input.fields.length > 0);
  ask({
    title: `Repeat ${item.step}`,
    fields: [
      {
        key: "choice",
        label: "For each row of",
        value: String(
          Math.max(
            0,
            inputs.findIndex((input) => !input.table),
          ),
        ),
        options: inputs.map((input, index) => [String(index), titleOf(input)]),
      },
    ],
    submit: async ({ choice }) => {
      const input = inputs[Number(choice)];
      if (input) await dropInput(input, item);
    },
  });
}

function layoutFields(layout: NonNullable<Input["layout"]>): FormField[] {
  const kinds = [
    ["header", "Delimited, under a header"],
    ["plain", "Delimited, with no header"],
    ["records", "Delimited, with a record code first"],
    ["fixed", "Fixed width"],
  ] as const;
  return [
    { key: "kind", label: "Lines", value: layout.kind, options: kinds, isShown: () => layout.isText },
    {
      key: "header",
      label: "Header",
      value: String(layout.header),
      options: layout.top.map((line, index) => [String(index), line]),
      isShown: ({ kind = "header" }) => kind === "header",
    },
    {
      key: "codeWidth",
      label: "Characters of the record code",
      value: String(layout.codeWidth),
      help: "How many start each line and tell its type. 0 if all lines are alike.",
      isShown: ({ kind }) => kind === "fixed",
    },
  ];
}

/** Keys of `text`. An empty one is left to the reader. */
function textFields(valueOf: (key: string) => string, { kind, delimiter }: Partial<Input["layout"]> = {}): FormField[] {
  const isFixed = (values: Record<string, string>) => (values.kind ?? kind) === "fixed";
  const marks = (...options: [string, string][]) => [["", "not stated"] as const, ...options];
  const fields: FormField[] = [
    {
      key: "delimiter",
      label: "Delimiter",
      help: `Such as ; or tab.${delimiter ? ` It is now ${delimiter === "\t" ? "tab" : delimiter}` : ""}`,
      isShown: (values) => !isFixed(values),
    },
    { key: "filler", label: "Filler", help: "Lines of only this character are skipped.", isShown: isFixed },
    { key: "decimal", label: "Decimal mark", options: marks([".", "1.50"], [",", "1,50"]) },
    {
      key: "thousands",
      label: "Thousands",
      options: marks([",", "1,000"], [".", "1.000"], [" ", "1 000"], ["'", "1'000"]),
    },
    { key: "date-format", label: "Dates", help: "Such as dd/MM/yyyy, unless they are ISO 8601." },
    {
      key: "ragged",
      label: "Ragged lines",
      options: [
        ["", "are bad rows"],
        ["true", "may end early"],
        ["any", "may end early, or have further values"],
      ],
      isShown: (values) => !isFixed(values),
    },
    { key: "encoding", label: "Encoding", help: "If it is not UTF-8, such as windows-1252." },
  ];
  return fields.map((field) => ({ ...field, value: valueOf(field.key) }));
}

/** The settings of the text file that a table is read from or written to. */
export function askText(table: string, isRecord: boolean, layout?: Input["layout"]): void {
  const [draft, keys] = [draftOfMapping(), textKeysOf(table, isRecord)];
  const fields = textFields((key) => textOf(draft.find(...keys, key) ?? draft.find("text", key)), layout);
  const isChanged = ([key, value]: [string, string]) =>
    fields.some((field) => field.key === key && field.value !== value);
  ask({
    title: `The file of ${table}`,
    hasColumns: true,
    fields,
    submit: (values) =>
      change((changed) => setText(changed, keys, Object.fromEntries(Object.entries(values).filter(isChanged)))),
  });
}

/** Overrules how a file looks. That is written into the mapping once a table reads the file. */
export function askLayout({ source, layout, code }: Input): void {
  const reader = outline.value.inputs.find((input) => input.source === source && input.table)?.table;
  if (reader) return askText(reader, code !== undefined, layout);
  const chosen = readings.value[source];
  ask({
    title: `The layout of ${fileName(source)}`,
    hasColumns: true,
    fields: [
      ...(layout ? layoutFields(layout) : []),
      ...(layout?.isText === false ? [] : textFields((key) => chosen?.text[key] ?? "", layout)),
    ],
    submit: async ({ kind = "header", header = "0", codeWidth = "0", ...text }) => {
      if (!/^\d{1,3}$/.test(codeWidth)) throw new Error("The characters of the code are a number, such as 1.");
      const answer = { kind: kind as Layout["kind"], header: Number(header), codeWidth: Number(codeWidth) };
      // What was guessed with another delimiter is guessed anew.
      const isGuess = layout?.kind === kind && layout.header === answer.header && layout.codeWidth === answer.codeWidth;
      readings.value = { ...readings.value, [source]: { text, layout: !layout || isGuess ? chosen?.layout : answer } };
      await change(() => undefined);
    },
  });
}

export function askWidths(table: Table, input: Input, field: Field): void {
  const whole = field.width ?? 0;
  ask({
    title: `Split ${field.heading} of ${table.name}`,
    isWide: true,
    fields: [
      {
        key: "widths",
        label: "Widths",
        help: "Type them, such as 10, 3, 22, or click the first character of each field. The rest is one more field.",
        control: (onRead) => <Widths lines={field.examples} whole={whole} onRead={onRead} />,
      },
    ],
    action: "Split",
    submit: async ({ widths = "" }) => {
      if (!/^[1-9]\d{0,5}([\s,]+[1-9]\d{0,5})*,?$/.test(widths))
        throw new Error("Widths are numbers above 0, with commas between them.");
      await change((draft) => splitField(draft, table, input.fields.indexOf(field), whole, widthsIn(widths)));
    },
  });
}
