import { call, type MappingFile } from "./api";
import { changesMade } from "./change";
import { replaceText } from "./editors";
import { refresh, refreshPreview } from "./refresh";
import { editor } from "./editor";
import { allowedQueries, isUnsaved, notice, plainText, session, yaml } from "./state";
import { ask } from "./view/dialog";

export const fileName = (path: string): string => path.replace(/^.*\/(?=.)/, "");

/** The mapping with the byte-order mark and the line ends that its file had. */
function textToSave(): string {
  const old = session.value.mapping.yaml;
  return (
    (old.startsWith("\uFEFF") ? "\uFEFF" : "") +
    (old.includes("\r\n") ? yaml.value.replaceAll("\n", "\r\n") : yaml.value)
  );
}

function load(mapping: MappingFile): void {
  session.value = { ...session.value, mapping };
  if (plainText(mapping) !== yaml.value) replaceText(editor, plainText(mapping));
}

async function write(name?: string): Promise<void> {
  const { saved, mapping } = await call("save", { yaml: textToSave(), revision: session.value.mapping.revision, name });
  if (!saved) return askAboutConflict(mapping);
  session.value = { ...session.value, mapping };
  notice.value = { text: `Saved ${mapping.path}` };
  if (name) refreshPreview();
}

function askAboutConflict(onDisk: MappingFile): void {
  ask({
    title: `${fileName(onDisk.path)} has changed on disk`,
    message: "Nothing was saved. Keep your version under another name, or load the file; Undo then brings yours back.",
    fields: [{ key: "name", label: "Name for your version", value: fileName(onDisk.path).replace(/(?=\.\w+$)/, "-2") }],
    action: "Save a copy",
    other: { label: "Load the file", run: () => load(onDisk) },
    submit: ({ name }) => write(name),
  });
}

export async function save(): Promise<void> {
  await changesMade();
  const { mapping } = session.value;
  if (mapping.named) return write();
  ask({
    title: "Save the mapping",
    fields: [
      { key: "name", label: "File name", value: mapping.path, help: "In the folder where the studio was started." },
    ],
    action: "Save",
    submit: ({ name }) => write(name),
  });
}

/** Takes in what another editor has saved, unless there are changes here too. */
export async function followFile(): Promise<void> {
  const known = session.value.mapping;
  const { mapping } = await call("state", {});
  const isChanged = mapping.revision !== "" && mapping.revision !== known.revision;
  if (isChanged && !isUnsaved.value && session.value.mapping === known) load(mapping);
  // The samples, tables or schema may have been edited too. A database is asked only when the user does something.
  else if (allowedQueries.value.length === 0) refresh();
}
