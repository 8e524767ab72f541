import { redo, undo } from "@codemirror/commands";
import { useEffect } from "preact/hooks";

import { call, isConnected, type Direction } from "../api";
import { markLines, showLine } from "../editors";
import { takeFiles, turnTo } from "../refresh";
import { downloadMapping, exportSignOff, fileName, save, saveAs } from "../saving";
import * as state from "../state";
import { editor } from "../editor";
import { attempt, direction, isUnsaved, notice, session } from "../state";
import { Cards } from "./cards";
import { openDialog } from "./dialog";
import { Divider } from "./divider";
import { classes, IconButton, ProblemText } from "./parts";
import { pickFile } from "./picker";
import { CommandLine, Results } from "./results";
import { EditorHolder } from "./texts";
import { Tree } from "./tree";
import { Wires } from "./wires";

function DirectionButton({ to, label }: { to: Direction; label: string }) {
  return (
    <button class="plain" aria-pressed={direction.value === to} onClick={() => turnTo(to)}>
      {label}
    </button>
  );
}

function TopBar() {
  const close = (path: string) => attempt(call("close", { path }).then(takeFiles));
  return (
    <header class="top">
      <h1>
        xmlmap <span>studio</span>
      </h1>
      <div class="switch" role="group" aria-label="Direction">
        <DirectionButton to="flatten" label="XML → tables" />
        <DirectionButton to="build" label="Tables → XML" />
      </div>
      <ul class="files" aria-label="Open files">
        {session.value.files.map(({ path }) => (
          <li key={path} title={path}>
            {fileName(path)}
            <IconButton icon="close" label={`Close ${fileName(path)}`} onClick={() => close(path)} />
          </li>
        ))}
      </ul>
      <button class="plain" title="Ctrl+O" onClick={pickFile}>
        Open…
      </button>
      <IconButton icon="undo" label="Undo" disabled={!state.canUndo.value} onClick={() => undo(editor)} />
      <IconButton icon="redo" label="Redo" disabled={!state.canRedo.value} onClick={() => redo(editor)} />
      <button
        class="plain"
        title="Download the source-to-target table and the diagram of the tables, as one web page"
        disabled={state.outline.value.tables.length === 0}
        onClick={() => attempt(exportSignOff())}
      >
        Export
      </button>
      <button class="plain" title="Ctrl+Shift+S" onClick={() => attempt(saveAs())}>
        Save as…
      </button>
      <button class="primary" title="Ctrl+S" onClick={() => attempt(save())}>
        Save
      </button>
    </header>
  );
}

function MappingPane() {
  const { mapping } = session.value;
  const late = state.previewProblem.value;
  const problem =
    state.outlineProblem.value ?? state.outline.value.misfit ?? (late?.source === mapping.path ? late : undefined);
  const line = problem?.source === mapping.path ? problem.line : 0;
  useEffect(() => markLines(editor, problem && line ? [{ line, message: problem.cause }] : []), [problem, line]);
  const fate = state.fateOnDisk.value;
  const status = fate ? `${fate} on disk` : isUnsaved.value ? "Unsaved changes" : mapping.revision ? "Saved" : "New";
  useEffect(() => void (document.title = `${isUnsaved.value ? "• " : ""}${fileName(mapping.path)} – xmlmap studio`));
  return (
    <section class="pane mapping">
      <header>
        <h2 title={mapping.path}>{fileName(mapping.path)}</h2>
        <small class={classes({ unsaved: isUnsaved.value })}>{status}</small>
      </header>
      <EditorHolder view={editor} />
      {problem && (
        <div onClick={() => showLine(editor, line)}>
          <ProblemText problem={problem} />
        </div>
      )}
    </section>
  );
}

function Notice() {
  const shown = notice.value;
  useEffect(() => {
    const timer = setTimeout(() => (notice.value = undefined), shown?.isError ? 9000 : 3500);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div role="status">{shown && <div class={classes({ notice: true, error: shown.isError })}>{shown.text}</div>}</div>
  );
}

function Stopped() {
  if (isConnected.value) return null;
  return (
    <div class="stopped" role="alert">
      xmlmap studio is no longer running, so nothing can be previewed or saved.
      <button onClick={downloadMapping}>Download the mapping</button>
    </div>
  );
}

export function App() {
  const panes = [<Tree key="tree" />, <Cards key="cards" />];
  return (
    <>
      <TopBar />
      <Stopped />
      <main aria-busy={state.isBusy}>
        <div class={`board ${direction.value}`}>
          {direction.value === "flatten" ? panes : panes.reverse()}
          <Wires />
        </div>
        <Divider pane="results" label="Height of the preview" share={32} />
        <Results />
        <Divider pane="mapping" label="Width of the YAML" share={29} />
        <MappingPane />
      </main>
      <CommandLine />
      {openDialog.value}
      <Notice />
    </>
  );
}
