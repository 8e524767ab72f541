import type { ComponentChildren } from "preact";

import type { Preview } from "../api";
import { fileName } from "../saving";
import * as state from "../state";
import { direction, preview, previewProblem, readsAll, refreshPreview, rowLimit, session, shownTab } from "../state";
import { Diagram } from "./diagram";
import { Grid } from "./grid";
import { classes, Empty, IconButton, ProblemText } from "./parts";
import { BuiltXml, RawFile, verdictOf } from "./texts";

interface Tab {
  id: string;
  label: string;
  badges?: { text: string; isBad?: boolean }[];
  /** It shows what the mapping gives. */
  isResult?: boolean;
  content: ComponentChildren;
}

function waitingTab(): Tab {
  const kind = direction.value === "flatten" ? "sample" : "table";
  const advice = session.value.files.some((file) => file.kind === kind)
    ? `Make a column, and ${kind === "sample" ? "its rows show" : "the XML shows"} here at once.`
    : `Open ${kind === "sample" ? "an XML sample" : "a table"} to see what the mapping makes of it.`;
  return {
    id: "preview",
    label: "Preview",
    isResult: true,
    content: <Empty title="Nothing to show yet">{advice}</Empty>,
  };
}

function resultTabs(result: Preview): Tab[] {
  if (!result.tables)
    return [
      {
        id: "xml",
        label: "XML",
        badges: previewProblem.value ? [] : [verdictOf(result)],
        isResult: true,
        content: <BuiltXml preview={result} />,
      },
    ];
  const names = result.tables.map(({ name }) => name);
  return result.tables.map((table) => {
    const rejects = result.rejects.filter((reject) => reject.table === table.name || !names.includes(reject.table));
    const more = result.partial || readsAll.value ? "+" : "";
    const bad = { text: `${rejects.length}${rejects.length >= rowLimit.value ? "+" : ""} bad`, isBad: true };
    const badges = [{ text: table.count.toLocaleString("en") + more }, ...(rejects.length > 0 ? [bad] : [])];
    return {
      id: `table ${table.name}`,
      label: table.name,
      badges,
      isResult: true,
      content: <Grid table={table} rejects={rejects} limit={rowLimit.value} />,
    };
  });
}

function allTabs(): Tab[] {
  const results = preview.value ? resultTabs(preview.value) : [];
  const notes = preview.value?.notes ?? [];
  const noteList = (
    <ul class="notes">
      {notes.map((note) => (
        <li>{note}</li>
      ))}
    </ul>
  );
  const files = session.value.files.filter((file) => file.kind !== "schema");
  return [
    ...(results.length > 0 ? results : [waitingTab()]),
    ...(notes.length > 0
      ? [{ id: "notes", label: "Notes", badges: [{ text: String(notes.length) }], content: noteList }]
      : []),
    { id: "diagram", label: "Diagram", content: <Diagram /> },
    ...files.map((file) => ({
      id: `file ${file.path}`,
      label: fileName(file.path),
      content: <RawFile key={file.path} file={file} />,
    })),
  ];
}

function Limits() {
  const onRows = (rows: string) => {
    rowLimit.value = Number(rows);
    void refreshPreview();
  };
  const onReadsAll = () => {
    readsAll.value = !readsAll.value;
    void refreshPreview();
  };
  return (
    <>
      {(preview.value?.partial || readsAll.value) && (
        <label title="Only the start of a large input is read, so values that come later are missing">
          <input type="checkbox" checked={readsAll.value} onChange={onReadsAll} /> Read past the start
        </label>
      )}
      <select aria-label="Rows to show" value={rowLimit.value} onChange={(event) => onRows(event.currentTarget.value)}>
        {[10, 50, 200, 1000].map((rows) => (
          <option value={rows}>{rows} rows</option>
        ))}
      </select>
    </>
  );
}

export function Results() {
  const tabs = allTabs();
  const shown = tabs.find((tab) => tab.id === shownTab.value) ?? tabs[0];
  const problem = shown?.isResult ? previewProblem.value : undefined;
  return (
    <section class="pane results" aria-busy={state.isPreviewing.value}>
      <header>
        <div role="tablist">
          {tabs.map((tab) => (
            <button
              key={tab.id}
              role="tab"
              class={classes({ plain: true, result: tab.isResult })}
              aria-selected={tab === shown}
              onClick={() => (shownTab.value = tab.id)}
            >
              {tab.label}
              {tab.badges?.map(({ text, isBad }) => (
                <span class={classes({ badge: true, bad: isBad, good: text === "Valid" })}>{text}</span>
              ))}
            </button>
          ))}
        </div>
        <Limits />
      </header>
      {problem && <ProblemText problem={problem} />}
      <div role="tabpanel" class={classes({ stale: problem })}>
        {shown?.content}
      </div>
    </section>
  );
}

export function CommandLine() {
  const command = preview.value?.command;
  const copy = async () => {
    await navigator.clipboard.writeText(command ?? "");
    state.notice.value = { text: state.isUnsaved.value ? "Copied. Save the mapping before you run it." : "Copied" };
  };
  return (
    <footer class="command">
      <span>Run it with</span>
      <code aria-label="Command">{command ?? `xmlmap ${direction.value} …`}</code>
      <IconButton icon="copy" label="Copy the command" disabled={!command} onClick={() => state.attempt(copy())} />
    </footer>
  );
}
