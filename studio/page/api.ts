// The server's calls and answers. All that the page knows of a mapping's meaning comes through here.

import { signal } from "@preact/signals";

export type Direction = "flatten" | "build";
/** The steps from the root down, each as a mapping spells it. */
export type Path = string[];

/** A line of 0 is unknown. */
export interface Place {
  source: string;
  line: number;
}

export interface Problem extends Place {
  column: number;
  cause: string;
  hint: string;
  cancelled?: boolean;
}

export interface MappingFile {
  path: string;
  /** False while `path` is only a proposal. */
  named: boolean;
  yaml: string;
  /** Empty if there is no such file yet. */
  revision: string;
  /** Why its text cannot be shown. */
  problem?: Problem;
}

export interface OpenFile {
  path: string;
  kind: "sample" | "schema" | "rules" | "table";
  isText: boolean;
  /** Changes with the file. */
  stamp: string;
  fromMapping: string;
}

export interface Session {
  mapping: MappingFile;
  files: OpenFile[];
  types: string[];
  /** The saved mapping flattens documents that a table holds. */
  readsEmbedded: boolean;
}

export interface TreeNode {
  step: string;
  count: number;
  example?: string;
  type?: string;
  /** In the samples or the schema. */
  repeats?: true;
  /** Within one parent in the samples. */
  seenTwice?: true;
  /** A predicate picks among the nodes that `count` covers. */
  conditional?: true;
  /** The schema says in which order its children are written. */
  ordered?: true;
  required?: true;
  holdsText?: true;
  /** Only the mapping has it. */
  unknown?: true;
  /** It has children that were not sent. */
  unloaded?: true;
  children?: TreeNode[];
  /** A namespace to declare before the step is used, with its URI in each version. */
  binding?: { prefix: string; uris: string[] };

  /** Where the mapping names it. */
  line?: number;
  loop?: string;
  like?: string;
  group?: true;
  column?: string;
  key?: boolean;
  /** What build writes there instead of a column, in words. */
  constant?: string;
  ignored?: true;
  /** On a loop, a group or the root: the tables whose rows it can count and sum, and the messages of its assertions. */
  totals?: string[];
  assertions?: string[];
}

export interface Column {
  heading: string;
  name: string;
  type: string;
  number: boolean;
  format: string;
  /** The directive that makes it, "compute", or "" for a generated key or a field that is passed over. */
  maker: string;
  path?: Path;
  /** The loop that it belongs to. */
  owner?: string;
  key: boolean;
  parentKey: boolean;
  expression?: string;
  xpath?: string;
}

export interface Table {
  name: string;
  path: Path;
  /** False for a further output of a loop, and for a summary that has no element. */
  own: boolean;
  /** The mapping lists its columns. */
  listed: boolean;
  columns: Column[];
  /** What its expressions can name. */
  names: string[];
  parent?: string;
  /** The columns that link it to its parent and its children, whether it lists them or not. */
  links: string[];
  /** Its file has no header, so each field keeps its place. */
  byPosition: boolean;
  filter?: string;
  /** The tables whose rows it can count and sum. */
  totals: string[];
  /** For a summary: the tables that it is of, and the names of its keys. */
  summarizes?: string[];
  groupedBy?: string[];
}

export interface Field {
  heading: string;
  examples: string[];
  /** In fixed width. */
  width?: number;
  /** An index into the columns of the table that reads it. */
  column?: number;
}

export interface Layout {
  /** "plain" is delimited with no header, and "records" with a code first. */
  kind: "header" | "plain" | "records" | "fixed";
  /** An index into the file's first lines. */
  header: number;
  /** Of the record code in fixed width; 0 if there is none. */
  codeWidth: number;
}

/** How a file is to be read once a table reads it. */
export interface Reading {
  layout?: Layout;
  /** Keys of the mapping's `text`. */
  text: Record<string, string>;
}

/** A table, a sheet or one record type, in an open file. */
export interface Input {
  /** The file, and the sheet. */
  source: string;
  /** The name by which a table reads it. */
  stem: string;
  code?: string;
  /** How the lines with that code begin. */
  starts?: string[];
  /** Its name in a workbook that has several, or in a database. */
  sheet?: string;
  storedTable?: string;
  byPosition: boolean;
  /** With the first lines. A sheet has no delimiter, and some formats leave no choice at all. */
  layout?: Layout & { top: string[]; isText: boolean; delimiter?: string };
  fields: Field[];
  table?: string;
  /** The tables around that one whose key it lacks, the outermost first. */
  unlinked?: string[];
  problem?: Problem;
}

export interface Outline {
  roots: TreeNode[];
  hasSampleAndSchema: boolean;
  /** Why the schema does not allow the tree. */
  misfit?: Problem | null;
  tables: Table[];
  inputs: Input[];
  /** For each key in the mapping's tree. */
  steps: Record<string, Path>;
  scan: { done: boolean; progress: number; problem?: Problem };
}

export interface Reject extends Place {
  table: string;
  column: string;
  reason: string;
  hint: string;
  data: string;
}

export interface PreviewTable {
  name: string;
  columns: { name: string; number: boolean }[];
  rows: { source: string; line: number; cells: (string | null)[] }[];
}

/** What the schema or a rule finds. With no source, the line is one of the built XML. */
export interface Fault extends Place {
  /** The local names from the root down. */
  node: string[];
  message: string;
  isError: boolean;
}

export interface LeftBehind extends Place {
  path: string;
  node: string[];
  count: number;
  remark: string;
  hint: string;
}

export interface Preview {
  tables?: PreviewTable[];
  xml?: string;
  /** The XML goes on. */
  isCut?: boolean;
  /** How much was read, in words, unless that is all. Only the whole run has counts, notes and a verdict. */
  partial?: string;
  /** Rows, by table. */
  counts?: Record<string, number>;
  documents?: number;
  validated: boolean;
  /** The first of each kind. */
  faults: Fault[];
  errorCount: number;
  /** The first of each table. */
  rejects: Reject[];
  rejectCounts: Record<string, number>;
  /** What ends the checked run, even with --rejects. */
  failure?: Problem;
  notes: { text: string; places: Place[] }[];
  leftBehind: LeftBehind[];
  command: string;
}

/** Pairs of headings, the most likely first, and how many of the child's `rows` find a parent by them. */
export interface LinkCandidates {
  rows: number;
  partial: boolean;
  candidates: { parent: string; child: string; matched: number; isUnique: boolean }[];
}

/** A lookup's query, which no preview makes until its key is among those that the user has allowed. */
export interface Query {
  key: string;
  database: string;
  query: string;
}

export interface Folder {
  folder: string;
  entries: { name: string; path: string; folder: boolean; size: number }[];
}

interface Drawing {
  yaml: string;
  direction: Direction;
  /** By source. */
  readings: Record<string, Reading>;
  /** By the table that reads it. */
  sources: Record<string, string>;
}

interface Calls {
  state: [object, Session];
  open: [{ path: string }, Session];
  close: [{ path: string }, Session];
  browse: [{ folder: string }, Folder];
  lines: [{ path: string; line: number }, { text: string; firstLine: number; partial: boolean }];
  outline: [Drawing & { wanted: Path[]; search: string; wholeSchema: boolean }, Outline];
  preview: [Drawing & { rows: number; whole: boolean; queries: string[] }, Preview | { waiting: Query[] } | null];
  links: [Drawing & { parent: string; child: string }, LinkCandidates];
  signOff: [{ yaml: string }, { html: string }];
  infer: [object, { yaml: string }];
  save: [{ yaml: string; revision: string; name?: string }, { saved: boolean; mapping: MappingFile }];
}

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.cause);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  return { source: "", line: 0, column: 0, cause: error instanceof Error ? error.message : String(error), hint: "" };
}

/** Goes with each call: which page this is, and the path of its mapping, unless that is the one that it started with. */
export const caller = { page: String(Math.random()), mapping: "" };
export const isConnected = signal(true);

export async function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Calls[Name][1]> {
  const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify({ ...caller, ...request })];
  const response = await fetch(name, { method: "POST", headers, body }).catch(() => null);
  isConnected.value = response?.status === 200 || response?.status === 400;
  if (response?.ok) return (await response.json()) as Calls[Name][1];
  if (response?.status === 400) throw new Refusal((await response.json()) as Problem);
  throw new Error("xmlmap studio is no longer running here.");
}
