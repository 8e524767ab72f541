// Totals and numbers to choose from, and the dialogs about summaries and assertions.

import type { Table } from "../api";
import { change, draftOfMapping } from "../change";
import { pairOf, textOf } from "../edit/draft";
import { listNamedFields, unreadFields } from "../edit/fields";
import { tableNamed } from "../edit/lists";
import { takenTableNames } from "../edit/nodes";
import { addSummary, loopOverSummary, setAssertion } from "../edit/totals";
import { lineage, loopAround, takeName, type Item } from "../items";
import { outline } from "../state";
import { ask, type FormField } from "../view/dialog";

/** An expression, and what it gives in words. */
export type Offer = [string, string];

const ownNumbers = ({ name, columns }: Table): string[] =>
  columns
    .filter(
      ({ number, maker, owner, expression }) =>
        number && maker && owner === name && !expression?.startsWith("row_number("),
    )
    .map((column) => column.name);

export function totalsOf(tables: string[]): Offer[] {
  const words = { sum: "the sum of", avg: "the average of", min: "the least", max: "the greatest" };
  return tables.flatMap((name): Offer[] => {
    const table = tableNamed(name);
    const ofColumn = (column: string) =>
      Object.entries(words).map(([total, word]): Offer => [`${total}(${name}.${column})`, `${word} ${name}.${column}`]);
    return [[`count(${name})`, `the number of rows of ${name}`], ...(table ? ownNumbers(table).flatMap(ofColumn) : [])];
  });
}

export const rowNumbers: Offer[] = [
  ["row_number()", "the number of the row within its parent"],
  ["row_number(document)", "the number of the row within the document"],
];

/** The loop, group or root whose values and totals the item can use. */
export const scopeOf = (item: Item): Item | undefined => lineage(item).find(({ totals }) => totals);

/** What an expression on a row of `table` can name. */
export function wordsFor(table: Table | undefined, totals = table?.totals ?? []): string[] {
  return [...(table?.names ?? []), ...unreadFields(table).keys(), ...totalsOf(totals).map(([total]) => total)];
}

const namesIn = (text = ""): string[] => text.split(",").flatMap((name) => name.trim() || []);

const byField = (words: string[]): FormField => ({
  key: "by",
  label: "A row for each",
  words,
  help: "Columns, with commas between them. Ctrl+Space lists them. With none, there is one row.",
});

export function askSummary(table: Table): void {
  const options = [
    ["document", "the whole document"],
    ["parent", "each element around the rows"],
  ] as const;
  const totalsBeside = (by: string[]) => {
    const summed = ownNumbers(table).filter((name) => !by.includes(name));
    const sums = summed.map((name): Offer => [`${name}_sum`, `sum(${table.name}.${name})`]);
    return { count: `count(${table.name})`, ...Object.fromEntries(sums) };
  };
  ask({
    title: `Summarize ${table.name}`,
    message: "The new table counts the rows and sums their numbers. Totals can be added and removed afterwards.",
    fields: [
      byField(table.names),
      { key: "within", label: "Within", options },
      { key: "name", label: "Name", value: takeName(takenTableNames(), [`${table.name}_summary`]) },
    ],
    action: "Add",
    submit: ({ name = "", by, within }) =>
      change((draft) =>
        addSummary(draft, table, {
          name,
          by: namesIn(by),
          isOfDocument: within === "document",
          totals: totalsBeside(namesIn(by)),
        }),
      ),
  });
}

/** For build, on the element that is written for each row of the summary. */
export function askSummaryLoop(item: Item): void {
  const tables = outline.value.tables.filter(({ name }) => scopeOf(item)?.totals?.includes(name));
  ask({
    title: `Write ${item.step} as a summary`,
    message: "Then give the nodes inside it a Value: the columns that you name here, and totals.",
    fields: [
      { key: "of", label: "Of the rows of", options: tables.map(({ name }) => [name, name]) },
      byField([...new Set(tables.flatMap((table) => wordsFor(table, [])))]),
    ],
    submit: ({ of, by = "" }) =>
      change((draft) => {
        const table = tableNamed(of);
        if (!table) throw new Error("First drag the table that is to be summarized onto its element.");
        listNamedFields(draft, table, by);
        loopOverSummary(draft, item, table, namesIn(by));
      }),
  });
}

/** For a new one, or the one with the message `old`. */
export function askAssertion(item: Item, old = ""): void {
  const table = tableNamed(loopAround(item)?.loop);
  const value = textOf(pairOf(draftOfMapping().directive(item.path, "$assert"), old)?.value);
  const help = `SQL, such as qty > 0 or sum(lines.net) = total.${old && " Leave it empty to remove the assertion."}`;
  ask({
    title: `An assertion on each ${item.step}`,
    fields: [
      { key: "condition", label: "It must hold that", value, words: wordsFor(table, item.totals), help },
      { key: "message", label: "Message", value: old, help: "What a bad row says. By default, the condition." },
    ],
    submit: ({ condition = "", message }) =>
      change((draft) => {
        listNamedFields(draft, table, condition);
        setAssertion(draft, item, old, message || old || condition, condition);
      }),
  });
}
