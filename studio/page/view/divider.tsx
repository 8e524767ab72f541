import { useLayoutEffect, useRef, useState } from "preact/hooks";

const [least, most, step] = [15, 70, 4];

/** The edge of the pane that lies to its right or below it. It sets the pane's share as `--PANE` on their parent. */
export function Divider({ pane, label, share }: { pane: "mapping" | "results"; label: string; share: number }) {
  const edge = useRef<HTMLDivElement>(null);
  const [percent, setPercent] = useState(share);
  const resize = (wanted: number) => setPercent(Math.max(least, Math.min(most, wanted)));
  useLayoutEffect(() => edge.current?.parentElement?.style.setProperty(`--${pane}`, `${percent}%`), [pane, percent]);
  const isUpright = pane === "mapping";
  const onPointerMove = ({ pointerId, clientX, clientY }: PointerEvent) => {
    const box = edge.current?.parentElement?.getBoundingClientRect();
    if (!box || !edge.current?.hasPointerCapture(pointerId)) return;
    resize(100 * (isUpright ? (box.right - clientX) / box.width : (box.bottom - clientY) / box.height));
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === "ArrowLeft" || key === "ArrowUp") resize(percent + step);
    if (key === "ArrowRight" || key === "ArrowDown") resize(percent - step);
  };
  return (
    <div
      ref={edge}
      class={`divider of-${pane}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isUpright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(percent)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onDblClick={() => resize(share)}
      onKeyDown={onKeyDown}
    />
  );
}
