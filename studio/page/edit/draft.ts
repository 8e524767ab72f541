import { isMap, isScalar, isSeq, Pair, parseDocument, Scalar, YAMLMap, YAMLSeq, type Document } from "yaml";

import type { Path } from "../api";
import { isWithin, lineage, type Item } from "../items";
import { Rewriter } from "./rewrite";

/** A key of the tree. Several may lead to one node, and one may hold several steps. */
interface Entry {
  map: YAMLMap;
  pair: Pair;
  /** The steps above the key. */
  depth: number;
  path: Path;
}

/** A scalar is the text as written, but a key with no value must stay so. */
const parse = (text: string): Document => parseDocument(text, { schema: "failsafe", customTags: ["null"] });
const meaningOf = (document: Document): string => JSON.stringify(document.toJS() ?? {});

export const textOf = (node: unknown): string =>
  !isScalar(node) ? "" : typeof node.value === "string" ? node.value : (node.source ?? "");
export const pairOf = (map: unknown, key: string): Pair | undefined =>
  isMap(map) ? map.items.find((pair) => textOf(pair.key) === key) : undefined;

/** Gives a key, value or item a new text, and keeps its comments. */
export function retext(node: unknown, text: string): Scalar {
  if (!isScalar(node)) return new Scalar(text);
  node.value = text;
  return node;
}

export function put(map: YAMLMap, key: string, value: unknown): void {
  const pair = pairOf(map, key);
  const node = typeof value === "string" ? retext(pair?.value, value) : value;
  if (pair) pair.value = node;
  else map.items.push(new Pair(new Scalar(key), node));
}

export function drop(map: unknown, key: string): void {
  if (isMap(map)) map.items = map.items.filter((pair) => textOf(pair.key) !== key);
}

export function listOf(texts: string[]): YAMLSeq {
  return Object.assign(new YAMLSeq(), { flow: true, items: texts.map((text) => new Scalar(text)) });
}

export const oneOrList = (texts: string[]): Scalar | YAMLSeq =>
  texts.length === 1 ? new Scalar(texts[0]) : listOf(texts);

export const textsOf = (node: unknown): string[] => (isSeq(node) ? node.items : [node]).map(textOf).filter(Boolean);

const isDirective = (key: string): boolean => /^\$[\w-]+$/.test(key);
const keyOf = (steps: Path): string => steps.reduce((key, step) => key + (step.startsWith("//") ? "" : "/") + step);

/** What a draft must know of the tree that is shown. */
interface ShownTree {
  /** True for a node that only the mapping has, which stays even when nothing is left on it. */
  isAdded: (path: Path) => boolean;
  /** True if a new key for `path` belongs above the key for `other`. */
  goesBefore: (path: Path, other: Path) => boolean;
}

export type Edit = (draft: Draft) => void;

/** A mapping's YAML while it is changed. Whatever is not changed keeps its bytes, and every comment stays. */
export class Draft {
  /** The ids of nodes to hide from now on. */
  readonly deleted: string[] = [];
  /** The tables that the edit is about. What it does to others is told to the user. */
  readonly named: string[] = [];
  private readonly document: Document;
  private readonly rewriter: Rewriter;
  private readonly steps: Map<string, Path>;

  constructor(
    original: string,
    steps: Record<string, Path>,
    private readonly tree: ShownTree,
  ) {
    this.document = parse(original);
    this.steps = new Map(Object.entries(steps));
    if (this.document.errors[0]) throw this.document.errors[0];
    this.rewriter = new Rewriter(original, this.document);
  }

  text(): string {
    return this.rewriter.rewritten();
  }

  /** Throws unless `text` means what this draft does. */
  verify(text: string): void {
    const reread = parse(text);
    if (reread.errors.length > 0 || meaningOf(reread) !== meaningOf(this.document))
      throw new Error("The YAML is written in a way that this change cannot be fitted into. Make it in the text.");
  }

  tableNames(): string[] {
    const tables = this.find("tables");
    return isMap(tables) ? tables.items.map((pair) => textOf(pair.key)) : [];
  }

  /** A text that changes whenever a loop, a group or a key does. */
  loopsAndKeys(): string {
    return JSON.stringify(["$loop", "$group", "$key"].map((name) => this.directives(name).map(textsOf)));
  }

  /** The value under these keys, from the top. */
  find(...keys: string[]): unknown {
    return keys.reduce<unknown>((map, key) => pairOf(map, key)?.value, this.document.contents);
  }

  /** The map under these keys, which is made if need be. */
  section(...keys: string[]): YAMLMap {
    if (!isMap(this.document.contents)) this.document.contents = new YAMLMap();
    return keys.reduce((map, key) => {
      if (!isMap(pairOf(map, key)?.value)) put(map, key, new YAMLMap());
      return pairOf(map, key)?.value as YAMLMap;
    }, this.document.contents as YAMLMap);
  }

  /** Removes the last key, and the maps that this leaves empty. */
  remove(...keys: string[]): void {
    const outer = keys.slice(0, -1);
    const map = this.find(...outer);
    drop(map, keys.at(-1) ?? "");
    if (outer.length > 0 && isMap(map) && map.items.length === 0) this.remove(...outer);
  }

  nameFiles(key: "schema" | "rules", files: string[]): void {
    if (files.length === 0 || this.find(key) || !this.find("tree")) return;
    this.insertSetting(key, oneOrList(files));
  }

  /** Puts the item into the tree, with the namespaces that its path needs. */
  use(item: Item): void {
    for (const { binding } of lineage(item).reverse()) {
      if (!binding) continue;
      if (!this.find("namespaces")) this.insertSetting("namespaces", new YAMLMap());
      const { prefix, uris } = binding;
      const bound = textsOf(this.find("namespaces", prefix));
      if (bound.length === 0) put(this.section("namespaces"), prefix, oneOrList(uris));
      else if (bound[0] !== uris[0]) throw new Error(`Two namespaces have the prefix ${prefix}. Map one at a time.`);
    }
    this.entryAt(item.path);
  }

  addNode(path: Path): void {
    this.entryAt(path);
  }

  directive(path: Path, name: string): unknown {
    for (const { pair } of this.entriesAt(path)) {
      const value = name === "$column" && isScalar(pair.value) ? pair.value : pairOf(pair.value, name)?.value;
      if (value) return value;
    }
    return undefined;
  }

  /** The values of a directive anywhere in the tree. */
  directives(name: string): unknown[] {
    return this.entries().flatMap(({ pair }) => pairOf(pair.value, name)?.value ?? []);
  }

  /** Those in the tree, each with the path of its node. */
  expressions(): { path: Path; node: unknown }[] {
    return this.entries().flatMap(({ path, pair }) => {
      const assertions = pairOf(pair.value, "$assert")?.value;
      const nodes = ["$ref", "$sum", "$compute", "$when"].flatMap((name) => pairOf(pair.value, name)?.value ?? []);
      if (isMap(assertions)) nodes.push(...assertions.items.flatMap(({ value }) => value ?? []));
      return nodes.map((node) => ({ path, node }));
    });
  }

  set(path: Path, name: string, value: string | YAMLSeq | YAMLMap): void {
    const holder = this.entriesAt(path).find(
      ({ pair }) => (name === "$column" && isScalar(pair.value)) || pairOf(pair.value, name),
    );
    const entry = holder ?? this.entryAt(path);
    const map = this.open(entry);
    // Directives lead, but a new XPath column is the table's last.
    if (!pairOf(map, name) && name !== "$xpath") {
      const firstPath = map.items.findIndex((pair) => !textOf(pair.key).startsWith("$"));
      map.items.splice(firstPath < 0 ? map.items.length : firstPath, 0, new Pair(new Scalar(name)));
    }
    put(map, name, value);
    this.shorten(entry);
  }

  unset(path: Path, ...names: string[]): void {
    for (const entry of this.entriesAt(path)) {
      if (!names.some((name) => this.directive(path, name))) break;
      for (const name of names) drop(this.open(entry), name);
      this.shorten(entry);
      this.prune(path);
    }
  }

  removeNode(path: Path): void {
    for (const entry of this.entriesThrough(path)) drop(entry.map, textOf(entry.pair.key));
    this.prune(path.slice(0, -1));
  }

  renameNode(path: Path, step: string): void {
    for (const entry of this.entriesThrough(path)) {
      entry.path[path.length - 1] = step;
      entry.pair.key = retext(entry.pair.key, keyOf(entry.path.slice(entry.depth)));
    }
  }

  /** Puts the keys of a node above or below those of its sibling. */
  moveNode(path: Path, sibling: Path, side: "above" | "below"): void {
    const [moved, others] = [this.entriesThrough(path), this.entriesThrough(sibling)];
    const map = others[0]?.map;
    if (!map || [...moved, ...others].some((entry) => entry.map !== map))
      throw new Error("Their keys stand at different levels of the YAML. Move them in the text.");
    const pairs = moved.map(({ pair }) => pair);
    map.items = map.items.filter((pair) => !pairs.includes(pair));
    const places = others.map(({ pair }) => map.items.indexOf(pair));
    map.items.splice(side === "above" ? Math.min(...places) : Math.max(...places) + 1, 0, ...pairs);
  }

  private insertSetting(key: string, value: unknown): void {
    const { items } = this.section();
    const place = Math.max(
      0,
      items.findIndex((pair) => textOf(pair.key) === "tree"),
    );
    items.splice(place, 0, new Pair(new Scalar(key), value));
  }

  /** With `along`, only those on the way to that node, at it and inside it. */
  private entries(along: Path = [], map: unknown = this.find("tree"), above: Path = []): Entry[] {
    if (!isMap(map)) return [];
    return map.items.flatMap((pair) => {
      const key = textOf(pair.key);
      if (isDirective(key)) return [];
      const path = [...above, ...(this.steps.get(key) ?? [key])];
      if (along.some((step, index) => index < path.length && path[index] !== step)) return [];
      return [{ map, pair, depth: above.length, path }, ...this.entries(along, pair.value ?? null, path)];
    });
  }

  private entriesAt(path: Path): Entry[] {
    return this.entries(path).filter((entry) => entry.path.length === path.length && isWithin(entry.path, path));
  }

  /** Those whose key holds the path's last step. */
  private entriesThrough(path: Path): Entry[] {
    return this.entries(path).filter((entry) => entry.depth < path.length && isWithin(entry.path, path));
  }

  private entryAt(path: Path): Entry {
    const around = this.entries(path).filter((entry) => isWithin(path, entry.path));
    const nearest = around.sort((one, other) => other.path.length - one.path.length)[0];
    const depth = nearest?.path.length ?? 0;
    if (nearest && depth === path.length) return nearest;
    const map = nearest ? this.open(nearest) : this.section("tree");
    // Beside keys such as Line/@ID, a new one is written the same way.
    const hasLongKeys = this.entriesThrough(path.slice(0, depth + 1)).length > 0;
    const steps = path.slice(depth, hasLongKeys ? undefined : depth + 1);
    if (steps.length > 1) this.steps.set(keyOf(steps), steps);
    const later = this.entries().find((entry) => entry.map === map && this.tree.goesBefore(path, entry.path));
    const place = later ? map.items.indexOf(later.pair) : map.items.length;
    map.items.splice(place, 0, new Pair(new Scalar(keyOf(steps)), new YAMLMap()));
    return this.entryAt(path);
  }

  /** The entry's value as a map, with a lone column spelt out. */
  private open({ pair }: Entry): YAMLMap {
    if (isScalar(pair.value)) {
      const map = new YAMLMap();
      put(map, "$column", pair.value);
      pair.value = map;
    }
    if (!isMap(pair.value)) throw new Error(`${textOf(pair.key)} is a YAML alias, so change it in the text.`);
    if (pair.value.items.length === 0) pair.value.flow = false;
    return pair.value;
  }

  private shorten({ pair }: Entry): void {
    const map = pair.value;
    const column = pairOf(map, "$column");
    if (!column || !isMap(map) || map.items.length > 1 || map.comment || map.commentBefore || map.anchor) return;
    if (isScalar(column.key) && !column.key.commentBefore) pair.value = column.value;
  }

  /** Removes the empty keys on the way to `path`, from the inside out. */
  private prune(path: Path): void {
    for (const entry of this.entries(path).reverse()) {
      const { map, pair } = entry;
      const isEmpty = isMap(pair.value) && pair.value.items.length === 0;
      if (isEmpty && isWithin(path, entry.path) && !this.tree.isAdded(entry.path)) drop(map, textOf(pair.key));
    }
    const tree = this.find("tree");
    if (isMap(tree) && tree.items.every(({ key }) => isDirective(textOf(key)))) this.remove("tree");
  }
}
