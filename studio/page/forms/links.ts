// The dialogs about the keys that link two inputs. No link is made on the strength of a name.

import { call, type Input, type LinkCandidates } from "../api";
import { change } from "../change";
import type { Edit } from "../edit/draft";
import { current, readerOf, titleOf } from "../edit/fields";
import { ownKeyOf } from "../edit/keys";
import { tableNamed, tablesUnder } from "../edit/lists";
import { link, unlink, type FieldAt } from "../edit/parents";
import { isWithin } from "../items";
import { drawing } from "../refresh";
import { outline, yaml } from "../state";
import { ask, type FormField } from "../view/dialog";

export interface Relation {
  parent: Input;
  child: Input;
  /** The parent's heading, if that is to be a part of its key. */
  part?: string;
}

const mostCandidates = 30;

/** The headings of the parent's key, if that is settled: it has several parts, or another table has it. */
function settledKey({ parent, child, part }: Relation): string[] {
  const table = tableNamed(parent.table);
  if (part !== undefined || !table) return part === undefined ? [] : [part];
  const key = ownKeyOf(table);
  const others = outline.value.inputs.filter(
    (input) => input !== child && input !== parent && tablesUnder(table.name).some(({ name }) => name === input.table),
  );
  if (key.length < 2 && others.every(({ unlinked }) => unlinked?.includes(table.name))) return [];
  return parent.fields.flatMap(({ heading, column }) =>
    key.some((one) => one === table.columns[column ?? -1]) ? heading : [],
  );
}

function question({ parent, child, part }: Relation, { rows, partial, candidates }: LinkCandidates): FormField {
  const count = (number: number) => number.toLocaleString("en");
  const offered = candidates.filter((one) => (part ?? one.parent) === one.parent).slice(0, mostCandidates);
  const options = offered.map((one): [string, string] => [
    JSON.stringify([one.child, one.parent]),
    `${one.child} = ${titleOf(parent)}.${one.parent}: ${count(one.matched)} of ${count(rows)} rows match` +
      (one.isUnique ? "" : `, but ${titleOf(parent)} has a value twice`),
  ]);
  return {
    key: JSON.stringify([child.source, parent.source, part]),
    label: `${titleOf(child)} finds its row of ${titleOf(parent)}${part ? ` (${part})` : ""} by`,
    options: [...options, ["", "none of these: I will drop a column on a column"]],
    value: options[0]?.[0] ?? "",
    isList: true,
    help: partial ? "Counted at the start of the files." : undefined,
  };
}

function answered({ parent, child, part }: Relation, answer: string | undefined): Edit {
  return (draft) => {
    const [inner, outer] = [tableNamed(current(child).table), tableNamed(current(parent).table)];
    if (answer) {
      const [ours = "", theirs = ""] = JSON.parse(answer) as string[];
      link(draft, { input: child, heading: ours }, { input: parent, heading: theirs }, part ? "also" : "instead");
    } else if (inner && outer) {
      const names = ownKeyOf(outer).map(({ name }) => name);
      unlink(draft, inner, outer, part ? [readerOf(parent, part).column?.name ?? ""] : names);
    }
  };
}

/** The links are made in one change with `first` and `then`, or nothing is. */
export async function askLinks(relations: Relation[], first?: Edit, then: Edit[] = []): Promise<void> {
  const questions: [Relation, FormField][] = [];
  for (const relation of relations) {
    const { parent, child } = relation;
    const found = await call("links", { ...drawing(yaml.value), parent: parent.source, child: child.source });
    const parts = settledKey(relation);
    for (const one of parts.length > 0 ? parts.map((part) => ({ ...relation, part })) : [relation])
      questions.push([one, question(one, found)]);
  }
  ask({
    title: "Link the files",
    isWide: true,
    fields: questions.map(([, field]) => field),
    action: "Link",
    submit: (values) =>
      change(...(first ? [first] : []), ...questions.map(([one, { key }]) => answered(one, values[key])), ...then),
  });
}

/** For a field that is dropped on a field. Either may be the parent's. */
export async function linkFields(one: FieldAt, other: FieldAt): Promise<void> {
  const loose = [one, other].find(({ input }) => !input.table);
  if (loose)
    throw new Error(`First drag the heading ${titleOf(loose.input)} onto the element that repeats for its rows.`);
  const pathOf = ({ input, heading }: FieldAt) => readerOf(input, heading).table.path;
  const [child, parent] = isWithin(pathOf(one), pathOf(other)) ? [one, other] : [other, one];
  const { table, column } = readerOf(parent.input, parent.heading);
  const key = ownKeyOf(table);
  if (key.length === 0 || key.some((part) => part === column))
    return change((draft) => link(draft, child, parent, "also"));
  const names = key.map(({ heading }) => heading).join(" and ");
  const options = [
    ["instead", `${parent.heading}, in place of ${names}`],
    ["also", `${names} and ${parent.heading} together`],
  ] as const;
  ask({
    title: `${table.name} has a key already`,
    fields: [{ key: "how", label: "Its key is to be", options }],
    action: "Link",
    submit: ({ how }) => change((draft) => link(draft, child, parent, how === "also" ? how : "instead")),
  });
}
