// What the page knows and what the user has chosen. `refresh.ts` fills it from the server.

import { computed, signal } from "@preact/signals";

import { problemOf } from "./api";
import type {
  Direction,
  Field,
  Input,
  MappingFile,
  OpenFile,
  Outline,
  Path,
  Place,
  Preview,
  Problem,
  Query,
  Reading,
  Session,
} from "./api";
import { deletedIds } from "./deleted";
import { idOf, itemsOf, walk, type Item } from "./items";

export const yaml = signal("");
export const canUndo = signal(false);
export const canRedo = signal(false);

export const session = signal<Session>({
  mapping: { path: "", named: false, yaml: "", revision: "" },
  files: [],
  types: [],
  readsEmbedded: false,
});
export const direction = signal<Direction>("flatten");
/** By source, for the files that no table reads yet. */
export const readings = signal<Record<string, Reading>>({});
/** By table: the file that was chosen for it. A mapping names no inputs, and a table's name may fit another. */
export const sources = signal<Record<string, string>>({});
export const wholeSchema = signal(false);
export const search = signal("");
/** By item: what the user has opened or closed. */
export const unfolded = signal(new Map<string, boolean>());
export const rowLimit = signal(50);
export const allowedQueries = signal<string[]>([]);

/** That of the last mapping that had no mistake. */
export const outline = signal<Outline>({
  roots: [],
  hasSampleAndSchema: false,
  tables: [],
  inputs: [],
  steps: {},
  scan: { done: false, progress: 0 },
});
export const outlineProblem = signal<Problem | undefined>(undefined);
export const preview = signal<Preview | null>(null);
export const previewProblem = signal<Problem | undefined>(undefined);
export const waitingQueries = signal<Query[]>([]);
export const isPreviewing = signal(false);

const tasks = signal(0);
/** The page will change by itself. */
export const isBusy = computed(() => tasks.value > 0 || !(outline.value.scan.done || outlineProblem.value));

export function busyWith<T>(work: Promise<T>): Promise<T> {
  ++tasks.value;
  return work.finally(() => --tasks.value);
}

export const roots = computed(() => itemsOf(outline.value.roots, new Set(deletedIds.value)));
export const itemsById = computed(() => new Map(walk(roots.value).map((item) => [item.id, item])));
export const itemAt = (path: Path | undefined): Item | undefined => path && itemsById.value.get(idOf(path));
export const selectedIds = signal<string[]>([]);
export const selection = computed(() => selectedIds.value.flatMap((id) => itemsById.value.get(id) ?? []));
export const shownTab = signal("");
/** The line to show in the tab of a file. */
export const shownPlace = signal<Place | undefined>(undefined);

export type Dragged =
  | { kind: "nodes"; items: Item[] }
  | { kind: "columns"; table: string; indexes: number[] }
  | { kind: "fields"; input: Input; fields: Field[] }
  | { kind: "input"; input: Input };
export const dragged = signal<Dragged | undefined>(undefined);

export const notice = signal<{ text: string; isError?: boolean } | undefined>(undefined);

/** The file's text as the editor holds it. */
export const plainText = (file: MappingFile): string => file.yaml.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
export const hasOpen = (kind: OpenFile["kind"]): boolean => session.value.files.some((file) => file.kind === kind);
/** Set if the mapping's file is no longer the one that the page loaded or saved. */
export const fateOnDisk = signal<"Changed" | "Deleted" | undefined>(undefined);
export const isUnsaved = computed(() => !!fateOnDisk.value || yaml.value !== plainText(session.value.mapping));

/** For work that no dialog waits for: a failure becomes a notice. */
export function attempt(work: Promise<unknown>): void {
  busyWith(work).catch((error: unknown) => {
    const { cause, hint } = problemOf(error);
    notice.value = { text: hint ? `${cause} (${hint})` : cause, isError: true };
  });
}
