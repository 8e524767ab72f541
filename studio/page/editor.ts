import { EditorView } from "@codemirror/view";

/** Its text is the mapping, and its history is the undo of the whole page. */
export const editor = new EditorView();
