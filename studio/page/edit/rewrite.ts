// Turns the changes to a parsed document into changes to its text, so that every other byte stays.

import { CST, isAlias, isCollection, isMap, isNode, isPair, isScalar, Lexer, Scalar, stringify, visit } from "yaml";
import type { Document, Node, Pair, YAMLMap, YAMLSeq } from "yaml";

type Collection = YAMLMap | YAMLSeq;
interface Span {
  from: number;
  to: number;
}
interface Patch extends Span {
  text: string;
}

/** Where each comment is. The lexer knows a `#` in a quoted or block text from one that starts a comment. */
function commentsIn(text: string): Span[] {
  const comments: Span[] = [];
  let [offset, isScalarNext] = [0, false];
  for (const token of new Lexer().lex(text)) {
    if (!isScalarNext && token.startsWith("#")) comments.push({ from: offset, to: offset + token.length });
    if (isScalarNext || ![CST.SCALAR, CST.DOCUMENT, CST.FLOW_END].includes(token)) offset += token.length;
    isScalarNext = !isScalarNext && token === CST.SCALAR;
  }
  return comments;
}

function scalarText(node: unknown, isInFlow: boolean): string {
  const value: unknown = isScalar(node) ? node.value : node;
  if (typeof value !== "string") return "";
  const isQuoted = isScalar(node) && (node.type === Scalar.QUOTE_DOUBLE || node.type === Scalar.QUOTE_SINGLE);
  const scalar = Object.assign(new Scalar(value), { type: isQuoted ? node.type : undefined });
  if (value.includes("\n")) return JSON.stringify(value);
  const options = { schema: "failsafe", customTags: ["null" as const], lineWidth: 0, flowCollectionPadding: false };
  return isInFlow
    ? stringify([scalar], { ...options, collectionStyle: "flow" })
        .trim()
        .slice(1, -1)
    : stringify(scalar, options).trim();
}

/** Of the items of `after`, a longest run that `before` has in the same order. The others were added or moved. */
function staying(before: unknown[], after: unknown[]): Set<unknown> {
  const places = new Map(before.map((item, index) => [item, index]));
  interface Run {
    item: unknown;
    place: number;
    earlier?: Run;
  }
  const ends: Run[] = [];
  for (const item of after) {
    const place = places.get(item);
    if (place === undefined) continue;
    let length = ends.length;
    while (length > 0 && (ends[length - 1]?.place ?? 0) >= place) --length;
    ends[length] = { item, place, earlier: ends[length - 1] };
  }
  const items = new Set<unknown>();
  for (let run = ends.at(-1); run; run = run.earlier) items.add(run.item);
  return items;
}

/** Remembers a document as it was parsed from `text`. The comments of whatever is removed later stay in the text. */
export class Rewriter {
  private readonly values = new Map<Scalar, unknown>();
  private readonly items = new Map<Collection, { items: unknown[]; flow: boolean }>();
  private readonly pairs = new Map<Pair, { key: unknown; value: unknown }>();
  private readonly root: unknown;
  private readonly comments: Span[];
  private readonly unit: string;
  private patches: Patch[] = [];

  constructor(
    private readonly text: string,
    private readonly document: Document,
  ) {
    this.root = document.contents;
    this.comments = commentsIn(text);
    this.unit = /^tree:.*\n(?:\s*#.*\n)*( +)/m.exec(text)?.[1] ?? "  ";
    visit(document, {
      Scalar: (_, node) => void this.values.set(node, node.value),
      Collection: (_, node) => void this.items.set(node, { items: [...node.items], flow: !!node.flow }),
      Pair: (_, pair) => void this.pairs.set(pair, { key: pair.key, value: pair.value }),
    });
  }

  /** The text of the document as it is now. */
  rewritten(): string {
    this.patches = [];
    const { contents } = this.document;
    if (isCollection(contents) && contents === this.root) {
      this.patchItems(contents);
    } else if (isCollection(contents) && contents.items.length > 0) {
      this.insertLines(this.text.length, this.blockText(contents, ""));
    }
    let [result, copied] = ["", 0];
    for (const { from, to, text } of this.patches.sort((one, other) => one.from - other.from || one.to - other.to)) {
      result += this.text.slice(copied, Math.max(from, copied)) + text;
      copied = Math.max(copied, to);
    }
    return result + this.text.slice(copied);
  }

  // What is new is written from its nodes.

  private flowText(node: unknown, isInFlow = true): string {
    if (isAlias(node)) return `*${node.source}`;
    if (isPair(node)) return `${this.flowText(node.key)}: ${this.flowText(node.value)}`;
    const anchor = isNode(node) && node.anchor ? `&${node.anchor} ` : "";
    if (!isCollection(node)) return anchor + scalarText(node, isInFlow);
    const inside = node.items.map((item) => this.flowText(item)).join(", ");
    return anchor + (isMap(node) ? `{${inside}}` : `[${inside}]`);
  }

  private takesLines = (node: unknown): node is Collection => isCollection(node) && !node.flow && node.items.length > 0;

  private blockText(collection: Collection, margin: string): string {
    return collection.items.map((item) => this.itemText(item, margin)).join("");
  }

  private itemText(item: unknown, margin: string): string {
    const [lead, value] = isPair(item) ? [`${this.flowText(item.key, false)}:`, item.value] : ["-", item];
    if (!this.takesLines(value)) return `${`${margin}${lead} ${this.flowText(value, false)}`.trimEnd()}\n`;
    return `${margin}${lead}\n${this.blockText(value, margin + this.unit)}`;
  }

  // Where things stand in the text as it was parsed.

  private startOf(item: unknown): number {
    const node = isPair(item) ? this.pairs.get(item)?.key : item;
    const start = (node as Node).range?.[0] ?? 0;
    const anchor = isNode(node) && node.anchor ? this.text.lastIndexOf(`&${node.anchor}`, start) : -1;
    return anchor < 0 ? start : anchor;
  }

  private endOf(item: unknown): number {
    const pair = isPair(item) ? this.pairs.get(item) : undefined;
    if (pair) return Math.max(this.afterColon(pair.key), this.isBlank(pair.value) ? 0 : this.endOf(pair.value));
    const known = isCollection(item) ? this.items.get(item) : undefined;
    if (known && !known.flow) return this.endOf(known.items.at(-1));
    const [start = 0, end = 0] = (item as Node).range ?? [];
    return start + this.text.slice(start, end).trimEnd().length;
  }

  private isBlank = (node: unknown): boolean => !isNode(node) || node.range?.[0] === node.range?.[1];
  private lineStart = (offset: number): number => (offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1);
  private nextLine = (offset: number): number => this.text.indexOf("\n", offset) + 1 || this.text.length;
  private marginAt = (offset: number): string => " ".repeat(offset - this.lineStart(offset));

  private afterColon(key: unknown): number {
    const end = this.endOf(key);
    return end + (/^[ \t]*:/.exec(this.text.slice(end, this.nextLine(end)))?.[0].length ?? 0);
  }

  private commentLines({ from, to }: Span, margin: string): string {
    const inside = this.comments.filter((comment) => comment.from >= from && comment.from < to);
    return inside.map((comment) => `${margin}${this.text.slice(comment.from, comment.to)}\n`).join("");
  }

  // The changes.

  private insertLines(at: number, lines: string): void {
    const lacksLineEnd = at > 0 && this.text[at - 1] !== "\n";
    this.patches.push({ from: at, to: at, text: (lacksLineEnd ? "\n" : "") + lines });
  }

  /** Replaces a stretch inside a line or over several. Its comments go above the line on which it starts. */
  private replace(span: Span, text: string): void {
    const start = this.lineStart(span.from);
    const comments = this.commentLines(span, /^ */.exec(this.text.slice(start, span.from))?.[0] ?? "");
    if (comments) this.insertLines(start, comments);
    this.patches.push({ ...span, text });
  }

  /** For an item that was parsed. False if it cannot be changed where it stands. */
  private canPatch(node: unknown): boolean {
    if (isScalar(node)) return this.values.has(node) && (!this.isBlank(node) || this.values.get(node) === node.value);
    if (!isCollection(node)) return true;
    const before = this.items.get(node);
    return before?.flow === !!node.flow && (before.flow || node.items.length > 0);
  }

  private patch(item: unknown, isInFlow: boolean): void {
    if (isPair(item)) this.patchPair(item, isInFlow);
    else if (isCollection(item)) this.patchItems(item);
    else if (isScalar(item) && this.values.get(item) !== item.value)
      this.replace({ from: item.range?.[0] ?? 0, to: this.endOf(item) }, scalarText(item, isInFlow));
  }

  private isUnchanged(item: unknown): boolean {
    if (!this.canPatch(item)) return false;
    const count = this.patches.length;
    this.patch(item, false);
    return this.patches.splice(count).length === 0;
  }

  private patchPair(pair: Pair, isInFlow: boolean): void {
    const { key, value } = this.pairs.get(pair) ?? pair;
    if (pair.key === key) this.patch(key, isInFlow);
    else this.replace({ from: this.startOf(key), to: this.endOf(key) }, this.flowText(pair.key, isInFlow));
    if (pair.value === value && this.canPatch(value)) return this.patch(value, isInFlow);

    const span = { from: this.afterColon(key), to: this.endOf(pair) };
    if (isInFlow || !this.takesLines(pair.value)) return this.replace(span, ` ${this.flowText(pair.value, isInFlow)}`);
    this.replace(span, "");
    const margin = this.marginAt(this.startOf(key)) + this.unit;
    this.insertLines(this.nextLine(span.to), this.blockText(pair.value, margin));
  }

  private patchItems(collection: Collection): void {
    const { items: before = [], flow = false } = this.items.get(collection) ?? {};
    const stays = staying(
      before,
      collection.items.filter((item) => this.canPatch(item)),
    );
    for (const item of stays) this.patch(item, flow);
    if (stays.size === before.length && stays.size === collection.items.length) return;
    if (flow) this.patchFlow(collection, before, stays);
    else this.patchBlock(collection, before, stays);
  }

  private patchBlock(collection: Collection, before: unknown[], stays: Set<unknown>): void {
    // An item of a list starts at its dash.
    const startOf = (item: unknown) =>
      isMap(collection) ? this.startOf(item) : this.text.lastIndexOf("-", this.startOf(item) - 1);
    const first = startOf(before[0]);
    const margin = this.marginAt(first);
    if (this.text.slice(this.lineStart(first), first).trim() !== "" && collection.items[0] !== before[0]) {
      // Its first item shares a line with the dash of a list around it, and so cannot come or go by itself.
      this.patches = this.patches.filter(({ from }) => from < first || from > this.endOf(collection));
      return this.replace({ from: first, to: this.endOf(collection) }, this.flowText(collection));
    }
    const movedLines = new Map<unknown, string>();
    for (const item of before.filter((one) => !stays.has(one))) {
      const span = { from: this.lineStart(startOf(item)), to: this.nextLine(this.endOf(item)) };
      if (collection.items.some((kept) => kept === item) && this.isUnchanged(item))
        movedLines.set(item, this.text.slice(span.from, span.to).replace(/\n?$/, "\n"));
      this.patches.push({ ...span, text: movedLines.has(item) ? "" : this.commentLines(span, margin) });
    }
    let at = this.lineStart(first);
    for (const item of collection.items) {
      if (stays.has(item)) at = this.nextLine(this.endOf(item));
      else this.insertLines(at, movedLines.get(item) ?? this.itemText(item, margin));
    }
  }

  private patchFlow(collection: Collection, before: unknown[], stays: Set<unknown>): void {
    const firstKept = before.find((item) => stays.has(item));
    if (firstKept === undefined)
      return this.replace({ from: this.startOf(collection), to: this.endOf(collection) }, this.flowText(collection));
    // An item goes with the comma after it, or, if no other stays after it, with the one before it.
    const lastKept = before.filter((item) => stays.has(item)).at(-1);
    for (const [index, item] of before.entries()) {
      if (item === lastKept) break;
      if (!stays.has(item)) this.removeFromFlow(this.startOf(item), this.endOf(item), this.startOf(before[index + 1]));
    }
    if (lastKept !== before.at(-1)) this.replace({ from: this.endOf(lastKept), to: this.endOf(before.at(-1)) }, "");
    let previous: unknown;
    for (const item of collection.items) {
      if (stays.has(item)) {
        previous = item;
        continue;
      }
      const at = previous === undefined ? this.startOf(firstKept) : this.endOf(previous);
      const text = previous === undefined ? `${this.flowText(item)}, ` : `, ${this.flowText(item)}`;
      this.patches.push({ from: at, to: at, text });
    }
  }

  /** A line break after the item stays, unless the item had its line to itself. */
  private removeFromFlow(from: number, end: number, next: number): void {
    const lineEnd = this.nextLine(end);
    const isAlone = this.text.slice(this.lineStart(from), from).trim() === "";
    if (next < lineEnd) return this.replace({ from, to: next }, "");
    const span = { from: this.lineStart(from), to: lineEnd };
    if (isAlone) return void this.patches.push({ ...span, text: this.commentLines(span, this.marginAt(from)) });
    this.replace(
      {
        from: this.text.slice(0, from).trimEnd().length,
        to: end + (/^[ \t]*,/.exec(this.text.slice(end, lineEnd))?.[0].length ?? 0),
      },
      "",
    );
  }
}
