// Documents shown as text: an open file, and the XML that is built.

import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { call, problemOf, type OpenFile, type Preview, type Problem } from "../api";
import { markLines, readOnlyState, replaceText, showLine } from "../editors";
import { findings } from "../findings";
import { busyWith, shownPlace } from "../state";
import { ProblemText } from "./parts";
import { Errors, hasFindings } from "./reports";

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

/** A stretch of the file, with what was found marked at its lines. */
export function RawFile({ file }: { file: OpenFile }) {
  const { path, stamp, kind } = file;
  const view = useViewer(path, false);
  const [shown, setShown] = useState<{ firstLine: number; problem?: Problem }>({ firstLine: 1 });
  const line = shownPlace.value?.source === path ? shownPlace.value.line : 1;
  useLayoutEffect(() => {
    const show = call("lines", { path, line }).then(({ text, firstLine, partial }) => {
      view.setState(readOnlyState(partial ? `${text}\n…` : text, path, kind !== "table", firstLine));
      showLine(view, line - firstLine + 1);
      setShown({ firstLine });
    });
    void busyWith(show.catch((error: unknown) => setShown({ firstLine: 1, problem: problemOf(error) })));
  }, [path, stamp, line, view]);
  useLayoutEffect(() => {
    const own = findings.value.filter(({ source }) => source === path);
    markLines(
      view,
      own.map((finding) => ({ ...finding, line: finding.line - shown.firstLine + 1 })),
    );
  }, [findings.value, shown]);
  return shown.problem ? <ProblemText problem={shown.problem} /> : <EditorHolder view={view} />;
}

export function BuiltXml({ preview }: { preview: Preview }) {
  const view = useViewer("Built XML", true);
  const { xml = "", isCut, faults } = preview;
  useLayoutEffect(() => {
    replaceText(view, isCut ? `${xml}\n…` : xml, { staysPut: true });
    markLines(view, faults);
  }, [view, preview]);
  return (
    <div class="built">
      <EditorHolder view={view} />
      {hasFindings(preview) && <Errors preview={preview} showXml={(line) => showLine(view, line)} />}
    </div>
  );
}
