// The server's calls and answers. All that the page knows of a mapping's meaning comes through here.

export type Direction = "flatten" | "build";
/** The steps from the root down, each as a mapping spells it. */
export type Path = string[];

export interface Problem {
  source: string;
  line: number;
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
}

export interface OpenFile {
  path: string;
  kind: "sample" | "schema" | "table";
  isText: boolean;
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
  repeats?: true;
  required?: true;
  holdsText?: true;
  /** Only the mapping has it. */
  unknown?: true;
  /** It has children that were not sent. */
  unloaded?: true;
  children?: TreeNode[];
  /** A namespace to declare before the step is used. */
  binding?: { prefix: string; uri: string };

  /** Where the mapping names it. */
  line?: number;
  loop?: string;
  like?: string;
  group?: true;
  column?: string;
  key?: boolean;
  /** What build writes there instead of a column, in words. */
  constant?: string;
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
  /** False for a further output of a loop. */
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

/** A table, a sheet or one record type, in an open file. */
export interface Input {
  /** The file, and the sheet. */
  source: string;
  /** The name by which a table reads it. */
  stem: string;
  code?: string;
  byPosition: boolean;
  /** With the first lines. A sheet has no delimiter, and some formats leave no choice at all. */
  layout?: Layout & { top: string[]; delimiter?: string };
  fields: Field[];
  table?: string;
  problem?: Problem;
}

export interface Outline {
  roots: TreeNode[];
  hasSampleAndSchema: boolean;
  tables: Table[];
  inputs: Input[];
  /** For each key in the mapping's tree. */
  steps: Record<string, Path>;
  scan: { done: boolean; progress: number; problem?: Problem };
}

export interface Reject {
  source: string;
  line: string;
  table: string;
  column: string;
  reason: string;
  data: string;
}

export interface PreviewTable {
  name: string;
  count: number;
  columns: { name: string; number: boolean }[];
  rows: { source: string; line: number; cells: (string | null)[] }[];
}

export interface Preview {
  tables?: PreviewTable[];
  xml?: string;
  faults?: { line: number; message: string }[];
  validated?: boolean;
  rejects: Reject[];
  rejectCount: number;
  notes: string[];
  /** Only the start of the input was read. */
  partial: boolean;
  command: string;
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
  layouts: Record<string, Layout>;
}

interface Calls {
  state: [object, Session];
  open: [{ path: string }, Session];
  close: [{ path: string }, Session];
  browse: [{ folder: string }, Folder];
  lines: [{ path: string }, { text: string; partial: boolean }];
  outline: [Drawing & { wanted: Path[]; search: string; wholeSchema: boolean }, Outline];
  preview: [Drawing & { rows: number; readsAll: boolean; queries: string[] }, Preview | { waiting: Query[] } | null];
  infer: [object, { yaml: string }];
  save: [{ yaml: string; revision: string; name?: string }, { saved: boolean; mapping: MappingFile }];
}

class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.cause);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  return { source: "", line: 0, column: 0, cause: error instanceof Error ? error.message : String(error), hint: "" };
}

export async function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Calls[Name][1]> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(name, { method: "POST", headers, body: JSON.stringify(request) }).catch(() => null);
  if (response?.ok) return (await response.json()) as Calls[Name][1];
  if (response?.status === 400) throw new Refusal((await response.json()) as Problem);
  throw new Error("xmlmap studio is no longer running here. Copy the YAML to keep your changes.");
}
