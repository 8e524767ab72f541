import type { Range } from "yaml";

/** A line without the blanks after its indentation. */
const squeezed = (line: string): string => line.replace(/(?<=\S)\s+/g, "");

/** The text's lines, where those of one {…} or […] count as one. */
function linesOf(text: string, flows: Range[]): string[] {
  const lines: string[] = [];
  let [start, flow] = [0, 0];
  for (const { index } of `${text}\n`.matchAll(/\n/g)) {
    while ((flows[flow]?.[1] ?? Infinity) <= index) ++flow;
    if ((flows[flow]?.[0] ?? Infinity) < index) continue;
    lines.push(text.slice(start, index));
    start = index + 1;
  }
  return lines;
}

/**
 * The YAML library spaces every line its own way, and joins the lines of `flows`. This gives the lines of `written`
 * that `original` has too their old spacing, such as that of aligned comments.
 */
export function restoreSpacing(original: string, flows: Range[], written: string): string {
  const spellings = new Map<string, string[]>();
  for (const line of linesOf(original, flows))
    spellings.set(squeezed(line), [...(spellings.get(squeezed(line)) ?? []), line]);
  return written
    .split("\n")
    .map((line) => spellings.get(squeezed(line))?.shift() ?? line)
    .join("\n");
}
