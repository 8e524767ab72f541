/** A line without the blanks after its indentation. */
const squeezed = (line: string): string => line.replace(/(?<=\S)[ \t]+/g, "");

/**
 * The YAML library spaces every line its own way. This gives the lines of `written` that `original` has too their old
 * spacing, such as that of aligned comments, provided that `meaning` stays the same.
 */
export function restoreSpacing(original: string, written: string, meaning: (yaml: string) => unknown): string {
  const spellings = new Map<string, string[]>();
  for (const line of original.split("\n"))
    spellings.set(squeezed(line), [...(spellings.get(squeezed(line)) ?? []), line]);
  const restored = written
    .split("\n")
    .map((line) => spellings.get(squeezed(line))?.shift() ?? line)
    .join("\n");
  return JSON.stringify(meaning(restored)) === JSON.stringify(meaning(written)) ? restored : written;
}
