import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { problemOf, type Problem } from "../api";
import { expressionEditor } from "../editors";
import { busyWith } from "../state";
import { classes, ProblemText } from "./parts";

export interface FormField {
  key: string;
  label: string;
  value?: string;
  help?: string;
  /** Values with their labels, for a choice. */
  options?: readonly (readonly [string, string])[];
  /** The options are all in sight. */
  isList?: boolean;
  /** What to complete, for an expression. */
  words?: string[];
  /** Any other control. It hands over the way to read it. */
  control?: (onRead: (read: () => string) => void) => ComponentChildren;
  /** By the values of the others. A field that is hidden has no value. */
  isShown?: (values: Values) => boolean;
}

type Values = Record<string, string>;

interface Form {
  title: string;
  message?: string;
  isWide?: boolean;
  /** The fields stand in pairs. */
  hasColumns?: boolean;
  fields: FormField[];
  action?: string;
  others?: { label: string; run: () => Promise<unknown> }[];
  /** If it fails, the dialog stays open and shows why. */
  submit: (values: Values) => Promise<unknown>;
}

export const openDialog = signal<ComponentChildren>(null);
export const closeDialog = (): void => document.querySelector("dialog")?.close();

/** Closes the dialog once its work is done, unless that has opened another. */
export async function closeAfter(work: () => Promise<unknown>): Promise<void> {
  const opened = openDialog.value;
  await work();
  if (openDialog.value === opened) closeDialog();
}

export function ask(form: Form): void {
  openDialog.value = <FormDialog key={form} form={form} />;
}

export function Dialog({ title, isWide, children }: { title: string; isWide?: boolean; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    const first = dialog.current?.querySelector<HTMLElement>("label:not([hidden]) :is(input, select, .cm-content)");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={classes({ wide: isWide })}
      aria-label={title}
      onClose={(event) => event.currentTarget.isConnected && (openDialog.value = null)}
    >
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

type Readers = Map<string, () => string>;

function Expression({ field, readers }: { field: FormField; readers: Readers }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!holder.current) return;
    const view = expressionEditor(holder.current, field.value ?? "", field.label, field.words ?? []);
    readers.set(field.key, () => view.state.doc.toString().trim());
    return () => view.destroy();
  }, [field, readers]);
  return <div class="expression" ref={holder} />;
}

function Control({ field, readers }: { field: FormField; readers: Readers }) {
  if (field.control) return <>{field.control((read) => readers.set(field.key, read))}</>;
  if (field.words) return <Expression field={field} readers={readers} />;
  const common = {
    "aria-label": field.label,
    ref: (control: HTMLInputElement | HTMLSelectElement | null) => {
      if (!control || readers.has(field.key)) return;
      if (field.value !== undefined) control.value = field.value;
      readers.set(field.key, () => (field.options ? control.value : control.value.trim()));
    },
  };
  if (!field.options) return <input {...common} spellcheck={false} autocomplete="off" />;
  return (
    <select {...common} size={field.isList ? Math.max(2, Math.min(field.options.length, 6)) : undefined}>
      {field.options.map(([value, label]) => (
        <option value={value}>{label}</option>
      ))}
    </select>
  );
}

function FormDialog({ form }: { form: Form }) {
  const [readers] = useState<Readers>(() => new Map());
  const [problem, setProblem] = useState<Problem>();
  const valuesOf = (fields: FormField[]): Values =>
    Object.fromEntries(fields.map(({ key, value }) => [key, readers.get(key)?.() ?? value ?? ""]));
  const shownFields = () => form.fields.filter((field) => field.isShown?.(valuesOf(form.fields)) ?? true);
  const [shown, setShown] = useState(shownFields);
  const finish = (work: () => Promise<unknown>) =>
    void busyWith(closeAfter(work).catch((error: unknown) => setProblem(problemOf(error))));
  const onSubmit = (event: Event) => {
    event.preventDefault();
    finish(() => form.submit(valuesOf(shownFields())));
  };
  return (
    <Dialog title={form.title} isWide={form.isWide}>
      <form class={classes({ columns: form.hasColumns })} onSubmit={onSubmit} onChange={() => setShown(shownFields())}>
        {form.message && <p>{form.message}</p>}
        {form.fields.map((field) => (
          <label hidden={!shown.includes(field)}>
            <span>{field.label}</span>
            <Control field={field} readers={readers} />
            {field.help && <small>{field.help}</small>}
          </label>
        ))}
        {problem && <ProblemText problem={problem} hidesPlace />}
        <footer>
          <button type="button" onClick={closeDialog}>
            Cancel
          </button>
          {form.others?.map(({ label, run }) => (
            <button type="button" onClick={() => finish(run)}>
              {label}
            </button>
          ))}
          <button class="primary">{form.action ?? "Apply"}</button>
        </footer>
      </form>
    </Dialog>
  );
}
