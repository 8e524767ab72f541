import type { Path, TreeNode } from "./api";

/** A node of the tree that knows its place. */
export interface Item extends TreeNode {
  id: string;
  path: Path;
  parent?: Item;
  items: Item[];
}

export const idOf = (path: Path): string => path.join("\n");
export const isAttribute = (item: Item): boolean => item.step.startsWith("@");
export const isElement = (item: Item): boolean => !isAttribute(item) && item.step !== "text()";
export const isWithin = (path: Path, outer: Path): boolean => outer.every((step, index) => path[index] === step);

/** Without the `deleted` ones, unless the mapping names them. */
export function itemsOf(nodes: TreeNode[], deleted: Set<string>, parent?: Item): Item[] {
  return nodes.flatMap((node) => {
    const path = [...(parent?.path ?? []), node.step];
    const item: Item = { ...node, id: idOf(path), path, parent, items: [] };
    if (deleted.has(item.id) && !item.line) return [];
    item.items = itemsOf(node.children ?? [], deleted, item);
    return item;
  });
}

/** The items, each followed by those inside it, as far as `enters` allows. */
export function walk(items: Item[], enters: (item: Item) => boolean = () => true): Item[] {
  return items.flatMap((item) => [item, ...(enters(item) ? walk(item.items, enters) : [])]);
}

/** The item and those around it, from the inside out. */
export function lineage(item: Item | undefined): Item[] {
  return item ? [item, ...lineage(item.parent)] : [];
}

export const loopAround = (item: Item | undefined): Item | undefined => lineage(item).find((outer) => outer.loop);

/** A name for a table or column: "cbc:IssueDate" gives "issue_date". */
export function nameFrom(text: string): string {
  const name = text
    .replace(/\[.*/s, "")
    .replace(/^.*:/, "")
    .replace(/(?<=\p{Ll}|\d)(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/gu, "_")
    .replace(/[^\p{L}\d]+/gu, "_")
    .replace(/^_|_$/g, "")
    .toLowerCase();
  return /^\p{L}/u.test(name) ? name : `value${name && "_"}${name}`;
}

/** Adds to `taken` the first of `wishes` that is free, or else the first with a number, and returns it. */
export function takeName(taken: Set<string>, wishes: string[]): string {
  let name = wishes.find((wish) => !taken.has(wish));
  for (let number = 2; name === undefined || taken.has(name); ++number) name = `${wishes[0]}_${number}`;
  taken.add(name);
  return name;
}

/** Names for the item's column, with ever more of the elements around it. */
export function columnWishes(item: Item): string[] {
  const words = lineage(item).flatMap((outer) => (outer.step === "text()" ? [] : [nameFrom(outer.step)]));
  const wishes = words.map((_, index) =>
    words
      .slice(0, index + 1)
      .reverse()
      .join("_"),
  );
  // Such as Nm, Code or Year.
  const isShort = (wishes[0] ?? "").length <= 4 && !item.loop && !item.repeats;
  const saysTooLittle = (isAttribute(item) || isShort) && item.parent && !item.parent.loop && !item.parent.repeats;
  return wishes.slice(saysTooLittle ? 1 : 0, 3);
}

/** The item that these local names lead to, or the nearest one around it. A plain step wins over one with a condition. */
export function itemNear(items: Item[], [name, ...inner]: string[]): Item | undefined {
  const named = items.filter(({ step }) => step.replace(/\[.*/s, "").replace(/^(@?).*:/, "$1") === name);
  const item = named.find(({ conditional }) => !conditional) ?? named[0];
  return item && (itemNear(item.items, inner) ?? item);
}
