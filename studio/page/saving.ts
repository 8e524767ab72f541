import { call, type MappingFile } from "./api";
import { changesMade } from "./change";
import { replaceText } from "./editors";
import { refresh, refreshPreview, takeMapping } from "./refresh";
import { editor } from "./editor";
import { allowedQueries, fateOnDisk, isUnsaved, notice, plainText, session, yaml } from "./state";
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

function follow(mapping: MappingFile): void {
  session.value = { ...session.value, mapping };
  fateOnDisk.value = undefined;
}

function load(mapping: MappingFile): void {
  follow(mapping);
  if (plainText(mapping) !== yaml.value) replaceText(editor, plainText(mapping));
}

/** False if the file has changed on disk, and the user is asked about that. */
async function write(name?: string, revision = session.value.mapping.revision): Promise<boolean> {
  const { saved, mapping } = await call("save", { yaml: textToSave(), revision, name });
  if (!saved) {
    askAboutConflict(mapping);
    return false;
  }
  follow(mapping);
  notice.value = { text: `Saved ${mapping.path}` };
  if (name) refreshPreview();
  return true;
}

const nameOfCopy = (path: string): string => fileName(path).replace(/(?=\.\w+$)/, "-2");

function askAboutConflict(onDisk: MappingFile): void {
  const { problem } = onDisk;
  ask({
    title: `${fileName(onDisk.path)} has changed on disk`,
    message: problem
      ? `Nothing was saved. The file cannot be loaded: in line ${problem.line}, ${problem.cause}.`
      : "Nothing was saved. Keep your version under another name, or load the file; Undo then brings yours back.",
    fields: [{ key: "name", label: "Name for your version", value: nameOfCopy(onDisk.path) }],
    action: "Save a copy",
    others: [
      { label: "Overwrite it", run: () => write(undefined, onDisk.revision) },
      ...(problem ? [] : [{ label: "Load the file", run: () => Promise.resolve(load(onDisk)) }]),
    ],
    submit: ({ name }) => write(name),
  });
}

/** `then` follows once it is saved. */
export async function saveAs(then?: () => Promise<void>): Promise<void> {
  await changesMade();
  const { named, path } = session.value.mapping;
  const help = named ? `In the folder of ${fileName(path)}.` : "In the folder where the studio was started.";
  ask({
    title: "Save the mapping",
    fields: [{ key: "name", label: "File name", value: named ? nameOfCopy(path) : path, help }],
    action: "Save",
    submit: ({ name }) => write(name).then(() => then?.()),
  });
}

export async function save(then?: () => Promise<void>): Promise<void> {
  await changesMade();
  if (!session.value.mapping.named) return saveAs(then);
  if (await write()) await then?.();
}

export async function openMapping(path: string): Promise<void> {
  const open = async () => takeMapping(await call("open", { path }));
  if (!isUnsaved.value) return open();
  ask({
    title: `${fileName(session.value.mapping.path)} has unsaved changes`,
    fields: [],
    action: "Save them",
    others: [{ label: "Discard them", run: open }],
    submit: () => save(open),
  });
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const downloadMapping = (): void => download(fileName(session.value.mapping.path), textToSave());

export async function exportSignOff(): Promise<void> {
  await changesMade();
  const { html } = await call("signOff", { yaml: yaml.value });
  download(fileName(session.value.mapping.path).replace(/\.\w+$/, ".html"), html);
}

/**
 * Takes in what has happened on disk: a mapping that another editor has saved, unless there are changes here too, and
 * changed files. `mayHaveChanged` covers those that the mapping names too.
 */
export async function followFiles(mayHaveChanged: boolean): Promise<void> {
  const known = session.value;
  const { mapping, files } = await call("state", {});
  if (session.value !== known) return;
  const haveChanged = JSON.stringify(files) !== JSON.stringify(known.files);
  if (haveChanged) session.value = { ...known, files };
  const isChanged = mapping.revision !== known.mapping.revision;
  const isLoadable = mapping.revision !== "" && !mapping.problem;
  if (isChanged && isLoadable && yaml.value === plainText(known.mapping)) load(mapping);
  else fateOnDisk.value = !isChanged ? undefined : mapping.revision === "" ? "Deleted" : "Changed";
  // A database is asked only when the user does something.
  if ((haveChanged || mayHaveChanged) && allowedQueries.value.length === 0) refresh();
}
