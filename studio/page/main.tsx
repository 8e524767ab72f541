import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/board.css";
import "./styles/results.css";

import { redo, undo } from "@codemirror/commands";
import { render } from "preact";

import { start } from "./refresh";
import { followFiles, save, saveAs } from "./saving";
import { editor } from "./editor";
import { attempt, dragged, isUnsaved } from "./state";
import { App } from "./view/app";
import { pickFile } from "./view/picker";

function onShortcut(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.defaultPrevented || document.querySelector("dialog")) return;
  const key = event.key.toLowerCase();
  const hasOwnUndo = event.target instanceof HTMLInputElement;
  if (key === "s") attempt(event.shiftKey ? saveAs() : save());
  else if (key === "o") pickFile();
  else if (key === "z" && !hasOwnUndo) (event.shiftKey ? redo : undo)(editor);
  else if (key === "y" && !hasOwnUndo) redo(editor);
  else return;
  event.preventDefault();
}

addEventListener("keydown", onShortcut);
addEventListener("dragend", () => (dragged.value = undefined));
// A failure shows as the banner of a studio that has stopped.
const follow = (mayHaveChanged: boolean) => void followFiles(mayHaveChanged).catch(() => undefined);
addEventListener("focus", () => follow(true));
setInterval(() => document.hidden || follow(false), 2000);
addEventListener("beforeunload", (event) => {
  if (isUnsaved.value) event.preventDefault();
});
attempt(start().finally(() => render(<App />, document.body)));
