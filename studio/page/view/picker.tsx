import { useEffect, useState } from "preact/hooks";

import { call, problemOf, type Folder, type Problem } from "../api";
import { takeFiles } from "../refresh";
import { openMapping } from "../saving";
import { busyWith } from "../state";
import { closeAfter, closeDialog, Dialog, openDialog } from "./dialog";
import { Icon, moveFocus, ProblemText } from "./parts";

function sizeText(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Math.round(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

function Picker() {
  const [folder, setFolder] = useState<Folder>();
  const [problem, setProblem] = useState<Problem>();
  const fail = (error: unknown) => setProblem(problemOf(error));
  const browse = (path: string) => void call("browse", { folder: path }).then(setFolder, fail);
  const open = (path: string) =>
    void busyWith(
      closeAfter(() => (/\.ya?ml$/i.test(path) ? openMapping(path) : call("open", { path }).then(takeFiles))).catch(
        fail,
      ),
    );
  useEffect(() => browse(""), []);
  useEffect(() => document.querySelector<HTMLElement>(".picker button")?.focus(), [folder]);
  const entries = [...(folder?.entries ?? [])];
  entries.sort((one, other) => Number(other.folder) - Number(one.folder));
  return (
    <Dialog title="Open a mapping, a sample, a schema, rules or a table">
      <p class="folder-name">{folder?.folder}</p>
      <div class="picker" onKeyDown={(event) => moveFocus(event, "button")}>
        {entries.map((entry) => (
          <button key={entry.path} class="plain" onClick={() => (entry.folder ? browse : open)(entry.path)}>
            <Icon name={entry.folder ? "folder" : "file"} />
            <span>{entry.name}</span>
            {!entry.folder && <small>{sizeText(entry.size)}</small>}
          </button>
        ))}
      </div>
      {problem && <ProblemText problem={problem} />}
      <footer>
        <small>Files elsewhere can be named on the command line.</small>
        <button onClick={closeDialog}>Cancel</button>
      </footer>
    </Dialog>
  );
}

export function pickFile(): void {
  openDialog.value = <Picker />;
}
