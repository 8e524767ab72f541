import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A pane with no more rows than this draws them all. */
export const fewRows = 200;

interface Props {
  /** Of the gap, in pixels. */
  height: number;
  /** It is drawn wherever it is. */
  isWanted: boolean;
  draw: () => ComponentChildren;
}

/** A stretch of a long pane, which is only a gap while it is far out of sight. Its parent is what scrolls. */
export function InSight({ height, isWanted, draw }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    if (!holder.current) return;
    const observer = new IntersectionObserver((changes) => setNear(!!changes.at(-1)?.isIntersecting), {
      root: holder.current.parentElement,
      rootMargin: "300px",
    });
    observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  const isDrawn = isWanted || isNear || !!holder.current?.contains(document.activeElement);
  return (
    <div ref={holder} class="stretch" role="none" style={{ height: isDrawn ? undefined : height }}>
      {isDrawn && draw()}
    </div>
  );
}
