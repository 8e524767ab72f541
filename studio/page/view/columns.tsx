// The rows of a card: a table's columns, or a file's fields.

import { effect, signal } from "@preact/signals";

import type { Column, Field, Input, Table } from "../api";
import { change } from "../change";
import { moveColumns, removeColumns } from "../edit/columns";
import { tableNamed } from "../edit/lists";
import { isUnwrittenKey } from "../edit/parents";
import { askWidths } from "../forms/inputs";
import { linkFields } from "../forms/links";
import { askColumn, askType } from "../forms/tables";
import { idOf } from "../items";
import { attempt, direction, selectedIds, shownTab, yaml } from "../state";
import { classes, dragSource, dropTarget, Icon, IconButton } from "./parts";

/** The rows that are selected, all in one card. A range starts at the first. */
const picked = signal({ card: "", indexes: [] as number[] });
effect(() => {
  if (yaml.value) picked.value = { card: "", indexes: [] };
});

function pick(card: string, index: number, how: "alone" | "toggle" | "range", anchor = index): void {
  const old = picked.value.card === card ? picked.value.indexes : [];
  const from = old[0] ?? anchor;
  const range = Array.from({ length: Math.abs(index - from) + 1 }, (_, step) => from + Math.sign(index - from) * step);
  const toggled = old.includes(index) ? old.filter((one) => one !== index) : [...old, index];
  picked.value = { card, indexes: { alone: [index], toggle: toggled, range }[how] };
}

const isPicked = (card: string, index: number) => picked.value.card === card && picked.value.indexes.includes(index);

/** What an action on this row is about: the selection if the row is in it, in the card's order. */
const rowsWith = (card: string, index: number): number[] =>
  isPicked(card, index) ? [...picked.value.indexes].sort((one, other) => one - other) : [index];

interface RowProps {
  card: string;
  index: number;
  table?: Table;
  /** For each row of the card. */
  columnAt: (index: number) => Column | undefined;
  label: string;
  detail?: string;
  /** Moves it up or down. */
  move?: (by: number) => void;
  /** Cuts a fixed-width field. */
  split?: () => void;
  handlers: object;
}

function ColumnRow({ card, index, table, columnAt, label, detail, move, split, handlers }: RowProps) {
  const column = columnAt(index);
  const node = column?.path && idOf(column.path);
  const columns = () => rowsWith(card, index).flatMap((row) => columnAt(row) ?? []);
  const askAbout = (of: Table, own: Column) => {
    const made = columns().filter(({ maker }) => maker);
    return made.length > 1 ? askType(of, made) : askColumn(of, own);
  };
  const edit = table && column?.maker ? () => askAbout(table, column) : split;
  const remove = table && column ? () => attempt(change((draft) => removeColumns(draft, table, columns()))) : undefined;
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Enter" || event.key === "F2") edit?.();
    else if (event.key === "Delete") remove?.();
    else if (by && event.altKey) move?.(by);
    else if (by) pick(card, index + by, event.shiftKey ? "range" : "alone", index);
    else return;
    event.preventDefault();
  };
  const onClick = (event: MouseEvent) => {
    if (event.target instanceof Element && event.target.closest("button")) return;
    pick(card, index, event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "toggle" : "alone");
  };
  const onFocus = () => {
    selectedIds.value = node ? [node] : [];
    if (table && direction.value === "flatten") shownTab.value = `table ${table.name}`;
  };
  const isOfSeveral = picked.value.indexes.length > 1 && isPicked(card, index);
  const style = classes({
    column: true,
    carried: column && (column.parentKey || !column.maker),
    splits: split,
    mapped: node && direction.value === "build",
    selected: isOfSeveral || (node && selectedIds.value.includes(node)),
  });
  return (
    <li
      class={style}
      tabIndex={0}
      aria-label={label}
      data-from={column && isUnwrittenKey(column) ? undefined : node}
      onKeyDown={onKeyDown}
      onClick={onClick}
      onFocus={onFocus}
      onDblClick={edit}
      {...handlers}
    >
      <span class="role">{column?.parentKey ? <Icon name="link" /> : column?.key && <Icon name="key" />}</span>
      <span class="name">{label}</span>
      <span class="example" title={detail}>
        {detail}
      </span>
      <span class="actions">
        {edit && (
          <IconButton
            icon={split ? "split" : "edit"}
            label={`${split ? "Split" : "Edit"} ${label}`}
            tabIndex={-1}
            onClick={edit}
          />
        )}
        {remove && <IconButton icon="close" label={`Remove ${label}`} tabIndex={-1} onClick={remove} />}
      </span>
      {column && <span class="type">{column.type}</span>}
    </li>
  );
}

function detailOf({ name, expression, xpath, parentKey, owner, maker }: Column, table: Table): string {
  const formula = expression ?? xpath;
  if (formula) return `= ${formula}`;
  if (parentKey) return `from ${owner}`;
  return table.groupedBy?.includes(name) ? "a row for each" : maker || name === "_" ? "" : "generated";
}

export function TableColumn({ table, column, index }: { table: Table; column: Column; index: number }) {
  const card = `table ${table.name}`;
  const moveTo = async (indexes: number[], to: number) => {
    if (table.columns[to] && !indexes.includes(to)) await change((draft) => moveColumns(draft, table, indexes, to));
  };
  const move = (by: number) => {
    const rows = rowsWith(card, index);
    attempt(moveTo(rows, (by < 0 ? Math.min(...rows) : Math.max(...rows)) + by));
  };
  const handlers = {
    ...dragSource(() => ({ kind: "columns", table: table.name, indexes: rowsWith(card, index) })),
    ...dropTarget((what) =>
      what.kind === "columns" && what.table === table.name ? () => moveTo(what.indexes, index) : undefined,
    ),
  };
  const columnAt = (row: number) => (table.columns[row]?.name === "_" ? undefined : table.columns[row]);
  return (
    <ColumnRow
      {...{ card, index, table, columnAt, move, handlers }}
      label={column.heading}
      detail={detailOf(column, table)}
    />
  );
}

export function InputField({ input, field, index }: { input: Input; field: Field; index: number }) {
  const [card, table] = [`input ${input.source} ${input.code}`, tableNamed(input.table)];
  const columnAt = (row: number) => table?.columns[input.fields[row]?.column ?? -1];
  const column = columnAt(index);
  const fields = () => rowsWith(card, index).flatMap((row) => input.fields[row] ?? []);
  const handlers = {
    ...dragSource(() => ({ kind: "fields", input, fields: fields() })),
    ...dropTarget((what) => {
      if (what.kind !== "fields" || what.fields.length !== 1 || what.input.source === input.source) return undefined;
      const dropped = { input: what.input, heading: what.fields[0]?.heading ?? "" };
      return () => linkFields(dropped, { input, heading: field.heading });
    }),
  };
  return (
    <ColumnRow
      {...{ card, index, table, columnAt, handlers }}
      label={input.byPosition && column ? column.name : field.heading}
      detail={column?.parentKey ? `= ${column.owner}.${column.name}` : field.examples[0]}
      split={table && !column && (field.width ?? 0) > 1 ? () => askWidths(table, input, field) : undefined}
    />
  );
}
