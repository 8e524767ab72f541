import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { xml } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.propertyName, tags.tagName], color: "var(--accent)" },
    { tag: tags.attributeName, color: "var(--group)" },
    { tag: [tags.string, tags.attributeValue], color: "var(--loop)" },
    { tag: [tags.comment, tags.processingInstruction, tags.punctuation, tags.angleBracket], color: "var(--faint)" },
  ]),
);

const labelled = (label: string): Extension => EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });

export function mappingState(text: string, extensions: Extension): EditorState {
  const editing = [history(), keymap.of([...defaultKeymap, ...historyKeymap]), extensions];
  const looks = [yaml(), colours, lineNumbers(), lintGutter(), highlightActiveLine(), labelled("Mapping")];
  return EditorState.create({
    doc: text,
    extensions: [editing, looks, placeholder("The mapping appears here as you draw.")],
  });
}

export function readOnlyState(text: string, label: string, isXml: boolean, firstLine = 1): EditorState {
  const numbers = lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) });
  const looks = [isXml ? [xml(), colours] : [], numbers, lintGutter(), highlightActiveLine(), labelled(label)];
  return EditorState.create({ doc: text, extensions: [looks, EditorState.readOnly.of(true)] });
}

/** One line, in which the word or path before the cursor is completed from `words`. */
export function expressionEditor(parent: Element, text: string, label: string, words: string[]): EditorView {
  const complete = (context: CompletionContext) => {
    const word = context.matchBefore(/[\p{L}\d_@:./-]*/u);
    if (!word || (word.text === "" && !context.explicit)) return null;
    return { from: word.from, options: words.map((option) => ({ label: option })) };
  };
  const submit = () => {
    parent.closest("form")?.requestSubmit();
    return true;
  };
  const extensions = [
    autocompletion({ override: [complete], icons: false }),
    keymap.of([{ key: "Enter", run: submit }, ...defaultKeymap, ...historyKeymap]),
    [history(), EditorView.lineWrapping, labelled(label)],
  ];
  return new EditorView({ parent, doc: text, selection: { anchor: text.length }, extensions });
}

/** Changes only the part that differs, as one step of undo, and shows it. */
export function replaceText(
  view: EditorView,
  wanted: string,
  { staysPut, effects }: { staysPut?: boolean; effects?: StateEffect<unknown> } = {},
): void {
  const [old, text] = [view.state.doc.toString(), wanted.replace(/\r\n?/g, "\n")];
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) ++from;
  let tail = 0;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) ++tail;
  // At the start of its line, so that the text does not scroll sideways.
  const anchor = text.lastIndexOf("\n", text.length - tail - 1) + 1;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    effects,
    annotations: isolateHistory.of("full"),
    ...(!staysPut && old !== text && { selection: { anchor }, scrollIntoView: true }),
  });
}

const lineOf = (view: EditorView, line: number) =>
  view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));

export function markLines(view: EditorView, marks: { line: number; message: string; isError?: boolean }[]): void {
  const inSight = marks.filter(({ line }) => line > 0 && line <= view.state.doc.lines + 1);
  const diagnostics = inSight.map(({ line, message, isError = true }) => {
    const { from, to, text } = lineOf(view, line);
    return {
      from: from + Math.max(0, text.search(/\S/)),
      to,
      message,
      severity: isError ? ("error" as const) : ("warning" as const),
    };
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function showLine(view: EditorView, line: number): void {
  view.dispatch({ selection: { anchor: lineOf(view, line).from }, scrollIntoView: true });
}
