import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

import type { Preview, Query } from "../api";
import { refreshPreview } from "../refresh";
import { fileName } from "../saving";
import * as state from "../state";
import { direction, preview, previewProblem, rowLimit, session, shownTab } from "../state";
import { Diagram } from "./diagram";
import { Grid } from "./grid";
import { classes, counted, Empty, IconButton, ProblemText } from "./parts";
import { Errors, Extent, hasFindings, Left, Notes, verdictOf } from "./reports";
import { BuiltXml, RawFile } from "./texts";

interface Tab {
  id: string;
  label: string;
  badges?: { text: string; isBad?: boolean }[];
  /** It shows what the mapping gives. */
  isResult?: boolean;
  content: ComponentChildren;
}

function Queries({ queries }: { queries: Query[] }) {
  const allow = () => {
    state.allowedQueries.value = [...state.allowedQueries.value, ...queries.map(({ key }) => key)];
    refreshPreview();
  };
  return (
    <Empty title="The preview needs a database">
      {queries.map(({ database, query }) => (
        <span class="query">
          <code>{database}</code>
          <code>{query}</code>
        </span>
      ))}
      <button class="primary" onClick={allow}>
        Connect and run
      </button>
    </Empty>
  );
}

function advice(): string {
  if (direction.value === "flatten")
    return state.hasOpen("sample")
      ? "Make a column, and its rows show here at once."
      : "Open an XML sample to see its rows.";
  return state.hasOpen("table")
    ? "Drag a column onto the tree, and the XML shows here at once."
    : "Open a table to see its XML.";
}

function emptyTab(): Tab {
  const queries = state.waitingQueries.value;
  const content =
    queries.length > 0 ? <Queries queries={queries} /> : <Empty title="Nothing to show yet">{advice()}</Empty>;
  return { id: "preview", label: "Preview", isResult: true, content };
}

function resultTabs(result: Preview): Tab[] {
  const documents = (result.documents ?? 0) > 1 ? [{ text: counted(result.documents ?? 0, "document") }] : [];
  if (!result.tables)
    return [
      {
        id: "xml",
        label: "XML",
        badges: previewProblem.value ? [] : [...documents, verdictOf(result)],
        isResult: true,
        content: <BuiltXml preview={result} />,
      },
    ];
  const names = result.tables.map(({ name }) => name);
  return result.tables.map((table) => {
    const rejects = result.rejects.filter((reject) => reject.table === table.name || !names.includes(reject.table));
    const [count, bad] = [result.counts?.[table.name], result.rejectCounts[table.name]];
    const badges = [
      { text: count?.toLocaleString("en") ?? "…" },
      ...(bad ? [{ text: `${bad.toLocaleString("en")} bad`, isBad: true }] : []),
    ];
    return {
      id: `table ${table.name}`,
      label: table.name,
      badges,
      isResult: true,
      content: <Grid table={table} rejects={rejects} limit={rowLimit.value} />,
    };
  });
}

function reportTabs(result: Preview): Tab[] {
  const tab = (label: string, count: number, content: ComponentChildren) =>
    count > 0 ? [{ id: label, label, badges: [{ text: String(count) }], content }] : [];
  const verdict = verdictOf(result);
  const errors = {
    id: "Errors",
    label: "Findings",
    badges: verdict.isBad ? [verdict] : [],
    content: <Errors preview={result} />,
  };
  return [
    ...(result.tables && hasFindings(result) ? [errors] : []),
    ...tab("Left behind", result.leftBehind.length, <Left preview={result} />),
    ...tab("Notes", result.notes.length, <Notes preview={result} />),
  ];
}

function allTabs(): Tab[] {
  const results = preview.value ? resultTabs(preview.value) : [];
  const files = session.value.files.filter((file) => file.isText);
  return [
    ...(results.length > 0 ? results : [emptyTab()]),
    ...(preview.value ? reportTabs(preview.value) : []),
    { id: "diagram", label: "Diagram", content: <Diagram /> },
    ...files.map((file) => ({
      id: `file ${file.path}`,
      label: fileName(file.path),
      content: <RawFile key={file.path} file={file} />,
    })),
  ];
}

function RowLimit() {
  const onRows = (rows: string) => {
    rowLimit.value = Number(rows);
    refreshPreview();
  };
  return (
    <select aria-label="Rows to show" value={rowLimit.value} onChange={(event) => onRows(event.currentTarget.value)}>
      {[10, 50, 200, 1000].map((rows) => (
        <option value={rows}>Show {rows}</option>
      ))}
    </select>
  );
}

function TabRow({ tabs, shown }: { tabs: Tab[]; shown?: Tab }) {
  return (
    <div onWheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}>
      {tabs.map((tab) => (
        <button
          key={tab.id}
          role="tab"
          class="plain"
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
  );
}

export function Results() {
  const tabs = allTabs();
  const shown = tabs.find((tab) => tab.id === shownTab.value) ?? tabs[0];
  const problem = shown?.isResult ? previewProblem.value : undefined;
  useEffect(
    () => document.querySelector("[role=tab][aria-selected=true]")?.scrollIntoView({ block: "nearest" }),
    [shown?.id],
  );
  return (
    <section class="pane results" aria-busy={state.isPreviewing}>
      <header>
        <div role="tablist">
          <TabRow tabs={tabs.filter((tab) => tab.isResult)} shown={shown} />
          <TabRow tabs={tabs.filter((tab) => !tab.isResult)} shown={shown} />
        </div>
        {preview.value?.tables && <RowLimit />}
      </header>
      {preview.value && !previewProblem.value && <Extent preview={preview.value} />}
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
