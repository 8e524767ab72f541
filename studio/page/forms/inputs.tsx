// The dialogs about the files that build reads.

import type { Field, Input, Layout, Table } from "../api";
import { change, draftOfMapping } from "../change";
import { textOf } from "../edit/draft";
import { dropField, loopOver, setEncoding, splitField, titleOf } from "../edit/inputs";
import type { Item } from "../items";
import { fileName } from "../saving";
import { layouts, outline } from "../state";
import { ask, type FormField } from "../view/dialog";
import { Widths, widthsIn } from "../view/widths";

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
      if (chosen) await dropField(chosen.input, chosen.field, item);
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
      if (input) await change((draft) => loopOver(draft, input, item));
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
    { key: "kind", label: "Lines", value: layout.kind, options: kinds, isShown: () => layout.delimiter !== undefined },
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

/** Overrules how a file looks, until a table reads it. */
export function askLayout({ source, layout }: Input): void {
  const encoding: FormField = {
    key: "encoding",
    label: "Encoding",
    value: textOf(draftOfMapping().find("text", "encoding")),
    help: "If it is not UTF-8, such as windows-1252.",
    isShown: () => !layout || layout.delimiter !== undefined,
  };
  ask({
    title: `The layout of ${fileName(source)}`,
    fields: [...(layout ? layoutFields(layout) : []), encoding],
    submit: async ({ kind = "header", header = "0", codeWidth = "0", encoding }) => {
      if (!/^\d{1,3}$/.test(codeWidth)) throw new Error("The characters of the code are a number, such as 1.");
      const chosen = { kind: kind as Layout["kind"], header: Number(header), codeWidth: Number(codeWidth) };
      if (layout) layouts.value = { ...layouts.value, [source]: chosen };
      await change((draft) => encoding !== undefined && setEncoding(draft, encoding));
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
