// Documents shown as text: an open file, and the XML that is built.

import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { call, problemOf, type OpenFile, type Preview, type Problem } from "../api";
import { markLines, readOnlyState, replaceText, showLine } from "../editors";
import { fileName } from "../saving";
import { rejectText } from "./grid";
import { counted, ProblemText } from "./parts";

export function EditorHolder({ view }: { view: EditorView }) {
  return (
    <div
      class="editor"
      ref={(holder) => void (holder && view.dom.parentElement !== holder && holder.append(view.dom))}
    />
  );
}

function useViewer(label: string, isXml: boolean): EditorView {
  const [view] = useState(() => new EditorView({ state: readOnlyState("", label, isXml) }));
  useEffect(() => () => view.destroy(), [view]);
  return view;
}

export function RawFile({ file }: { file: OpenFile }) {
  const view = useViewer(file.path, file.kind !== "table");
  const [problem, setProblem] = useState<Problem>();
  useEffect(() => {
    call("lines", { path: file.path }).then(
      ({ text, partial }) => view.dispatch({ changes: { from: 0, insert: partial ? `${text}\n…` : text } }),
      (error: unknown) => setProblem(problemOf(error)),
    );
  }, [file.path, view]);
  return problem ? <ProblemText problem={problem} /> : <EditorHolder view={view} />;
}

export function verdictOf({ faults = [], rejectCount, validated }: Preview): { text: string; isBad: boolean } {
  const troubles = [
    faults.length > 0 && counted(faults.length, "schema error"),
    rejectCount > 0 && counted(rejectCount, "bad row"),
  ].filter(Boolean);
  return { text: troubles.join(", ") || (validated ? "Valid" : "No schema to check"), isBad: troubles.length > 0 };
}

export function BuiltXml({ preview }: { preview: Preview }) {
  const view = useViewer("Built XML", true);
  const { xml = "", faults = [], rejects } = preview;
  useLayoutEffect(() => {
    replaceText(view, xml, { staysPut: true });
    markLines(view, faults);
  }, [view, preview]);
  return (
    <div class="built">
      <EditorHolder view={view} />
      {faults.length + rejects.length > 0 && (
        <ul class="faults" aria-label="Errors">
          {rejects.map((reject) => (
            <li title={reject.data}>
              <b>
                {fileName(reject.source)}:{reject.line}
              </b>{" "}
              {rejectText(reject)}
            </li>
          ))}
          {faults.map(({ line, message }) => (
            <li>
              <button class="plain" onClick={() => showLine(view, line)}>
                <b>line {line}</b> {message}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
