import { useRef, useState } from "preact/hooks";

import { classes } from "./parts";

export const widthsIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

/** A longer line can still be split by typing. */
const mostShown = 1000;

interface Props {
  lines: string[];
  whole: number;
  onRead: (read: () => string) => void;
}

/** The widths of fields as text, above some lines that show them and can be clicked. */
export function Widths({ lines, whole, onRead }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  onRead(() => input.current?.value.trim() ?? "");
  let end = 0;
  const starts = widthsIn(text).map((width) => (end += width));
  const toggle = (at: number) => {
    const cuts = (starts.includes(at) ? starts.filter((start) => start !== at) : [...starts, at]).sort((a, b) => a - b);
    setText(cuts.map((cut, index) => cut - (cuts[index - 1] ?? 0)).join(", "));
  };
  const characters = lines.map((line) => [...line]);
  return (
    <>
      <input ref={input} aria-label="Widths" value={text} onInput={(event) => setText(event.currentTarget.value)} />
      <div class="ruler">
        {Array.from({ length: Math.min(whole, mostShown) }, (_, at) => (
          <span
            class={classes({ start: starts.includes(at), odd: starts.filter((start) => start <= at).length % 2 })}
            title={`Character ${at + 1}`}
            onClick={() => at > 0 && toggle(at)}
          >
            {characters.map((line) => line[at] ?? " ").join("\n")}
          </span>
        ))}
      </div>
    </>
  );
}
