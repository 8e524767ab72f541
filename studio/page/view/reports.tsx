// What a run says besides its rows: how much it read, what is wrong, and what it left behind.

import type { ComponentChildren } from "preact";

import type { LeftBehind, Place, Preview } from "../api";
import { change, changeInside } from "../change";
import { addColumns, ignore } from "../edit/nodes";
import { editor } from "../editor";
import { showLine } from "../editors";
import { itemOfReject, rejectText } from "../findings";
import { itemNear, type Item } from "../items";
import { fileName } from "../saving";
import { attempt, isPreviewing, roots, session, shownPlace, shownTab } from "../state";
import { classes, counted, ProblemText } from "./parts";
import { reveal } from "./tree_state";

export const badRowsIn = ({ rejectCounts }: Preview): number =>
  Object.values(rejectCounts).reduce((sum, count) => sum + count, 0);

export const hasFindings = ({ rejects, faults, failure }: Preview): boolean =>
  rejects.length + faults.length > 0 || failure !== undefined;

/** It calls nothing valid that it has not read to the end. */
export function verdictOf(preview: Preview): { text: string; isBad: boolean } {
  const { errorCount, failure, partial, rejects, validated } = preview;
  const badRows = badRowsIn(preview);
  if (partial) return errorCount + rejects.length > 0 ? { text: "Errors", isBad: true } : { text: "…", isBad: false };
  const troubles = [errorCount > 0 && counted(errorCount, "error"), badRows > 0 && counted(badRows, "bad row")];
  const text = troubles.filter(Boolean).join(", ") || (failure ? "Fails" : "");
  return { text: text || (validated ? "Valid" : "No schema to check"), isBad: text !== "" };
}

function extentText(preview: Preview): string {
  const { partial, counts = {}, documents = 0, tables, isCut } = preview;
  if (partial) return `Read only ${partial}.${isPreviewing.value ? " Checking the rest…" : ""}`;
  const rows = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const files = counted(documents, "document");
  return [
    `Read all of the input: ${counted(rows, "row")} ${tables ? "from" : "in"} ${files}.`,
    !tables && documents > 1 && !roots.value.some(({ loop }) => loop) && "Rows differ in a value outside every loop.",
    verdictOf(preview).isBad && "As it is, the command fails.",
    isCut && "The start of the XML is shown.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function Extent({ preview }: { preview: Preview }) {
  return (
    <p class={classes({ extent: true, partial: preview.partial })} aria-label="What was read">
      {extentText(preview)}
    </p>
  );
}

/** It leads to the line, if the page shows that file. */
function PlaceLink({ place }: { place: Place }) {
  const { source, line } = place;
  const text = [fileName(source), line].filter(Boolean).join(":");
  const { mapping, files } = session.value;
  if (source !== mapping.path && !files.some(({ path, isText }) => path === source && isText)) return <b>{text}</b>;
  const show = () => {
    if (source === mapping.path) return showLine(editor, line);
    [shownPlace.value, shownTab.value] = [{ source, line }, `file ${source}`];
  };
  return <Link onClick={show}>{text}</Link>;
}

function Link({ onClick, children }: { onClick: () => void; children: ComponentChildren }) {
  return (
    <button class="link" onClick={onClick}>
      {children}
    </button>
  );
}

function NodeLink({ item }: { item?: Item }) {
  if (!item) return null;
  return (
    <button class="link to-node" title="Show it in the tree" onClick={() => reveal(item)}>
      {item.step}
    </button>
  );
}

/** Those that say the same, in order of first appearance. */
function alike<T>(all: T[], textOf: (one: T) => string): [string, [T, ...T[]]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const one of all) groups.set(textOf(one), [...(groups.get(textOf(one)) ?? []), one] as [T, ...T[]]);
  return [...groups];
}

const mostPlaces = 5;

/** `showXml` leads to a line of the built XML. */
export function Errors({ preview, showXml }: { preview: Preview; showXml?: (line: number) => void }) {
  const { failure, rejects, faults } = preview;
  const placeOf = (place: Place) =>
    place.source ? (
      <PlaceLink place={place} />
    ) : (
      place.line > 0 && <Link onClick={() => showXml?.(place.line)}>line {place.line}</Link>
    );
  const placesOf = (places: Place[]) => (
    <span class="places">
      {places.slice(0, mostPlaces).map(placeOf)}
      {places.length > mostPlaces && "and more"}
    </span>
  );
  return (
    <ul class="report" aria-label="Errors">
      {failure && <ProblemText problem={failure} />}
      {alike(faults, ({ message }) => message).map(([message, all]) => (
        <li class={all[0].isError ? "bad" : "warning"}>
          <NodeLink item={itemNear(roots.value, all[0].node)} />
          {message} {placesOf(all)}
        </li>
      ))}
      {alike(rejects, rejectText).map(([message, all]) => (
        <li class="bad" title={all[0].data}>
          <NodeLink item={itemOfReject(all[0])} />
          {message} {placesOf(all)}
          {all[0].hint && <small>{all[0].hint}</small>}
        </li>
      ))}
      {badRowsIn(preview) > rejects.length && <li>These are the first of {counted(badRowsIn(preview), "bad row")}.</li>}
    </ul>
  );
}

export function Notes({ preview }: { preview: Preview }) {
  return (
    <ul class={classes({ report: true, stale: preview.partial })} aria-label="Notes">
      {preview.notes.map(({ text, places }) => (
        <li>
          {text}{" "}
          <span class="places">
            {places.map((place) => (
              <PlaceLink place={place} />
            ))}
          </span>
        </li>
      ))}
    </ul>
  );
}

function LeftEntry({ entry }: { entry: LeftBehind }) {
  const { path, node, count, remark, hint } = entry;
  const near = itemNear(roots.value, node);
  const item = near?.path.length === node.length ? near : undefined;
  const inside = path.endsWith("/text()") ? ["text()"] : [];
  return (
    <li class="left" aria-label={path}>
      <span>
        {item ? <Link onClick={() => reveal(item)}>{path}</Link> : path} {remark && `(${remark}) `}
        {counted(count, "time")}, first at <PlaceLink place={entry} />
        {(remark || !item) && <small>{hint}</small>}
      </span>
      {item && !remark && <button onClick={() => attempt(changeInside([item], addColumns))}>Map it</button>}
      {item && <button onClick={() => attempt(change((draft) => ignore(draft, item, ...inside)))}>Ignore it</button>}
    </li>
  );
}

export function Left({ preview }: { preview: Preview }) {
  return (
    <ul class={classes({ report: true, stale: preview.partial })} aria-label="Left behind">
      {preview.leftBehind.map((entry) => (
        <LeftEntry key={entry.path + entry.remark} entry={entry} />
      ))}
    </ul>
  );
}
