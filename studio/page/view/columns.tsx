// The rows of a card: a table's columns, or a file's fields.

import type { Column, Field, Input, Table } from "../api";
import { change } from "../change";
import { moveColumn, removeColumn } from "../edit/columns";
import { tableNamed } from "../edit/lists";
import { askWidths } from "../forms/inputs";
import { askColumn } from "../forms/tables";
import { idOf } from "../items";
import { attempt, direction, selectedIds, shownTab } from "../state";
import { classes, dragSource, dropTarget, Icon, IconButton } from "./parts";

interface RowProps {
  table?: Table;
  column?: Column;
  label: string;
  detail?: string;
  /** Moves it up or down. */
  move?: (by: number) => void;
  /** Cuts a fixed-width field. */
  split?: () => void;
  handlers: object;
}

function ColumnRow({ table, column, label, detail, move, split, handlers }: RowProps) {
  const node = column?.path && idOf(column.path);
  const edit = table && column?.maker ? () => askColumn(table, column) : split;
  const remove = table && column ? () => attempt(change((draft) => removeColumn(draft, table, column))) : undefined;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" || event.key === "F2") edit?.();
    else if (event.key === "Delete") remove?.();
    else if (event.altKey && (event.key === "ArrowUp" || event.key === "ArrowDown"))
      move?.(event.key === "ArrowUp" ? -1 : 1);
    else return;
    event.preventDefault();
  };
  const onFocus = () => {
    selectedIds.value = node ? [node] : [];
    if (table && direction.value === "flatten") shownTab.value = `table ${table.name}`;
  };
  const style = classes({
    column: true,
    carried: column && (column.parentKey || !column.maker),
    splits: split,
    mapped: node && direction.value === "build",
    selected: node && selectedIds.value.includes(node),
  });
  return (
    <li
      class={style}
      tabIndex={0}
      aria-label={label}
      data-from={node}
      onKeyDown={onKeyDown}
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

export function TableColumn({ table, column, index }: { table: Table; column: Column; index: number }) {
  const moveTo = async (from: number, to: number) => {
    if (from === to || !table.columns[to]) return;
    const focused = document.activeElement;
    await change((draft) => moveColumn(draft, table, from, to));
    requestAnimationFrame(() => focused instanceof HTMLElement && focused.focus());
  };
  const handlers = {
    ...dragSource(() => ({ kind: "column", table: table.name, index })),
    ...dropTarget((what) =>
      what.kind === "column" && what.table === table.name ? () => moveTo(what.index, index) : undefined,
    ),
  };
  const formula = column.expression ?? column.xpath;
  const detail = formula ? `= ${formula}` : column.parentKey ? `from ${column.owner}` : column.maker ? "" : "generated";
  const isPassedOver = column.name === "_";
  return (
    <ColumnRow
      table={table}
      column={isPassedOver ? undefined : column}
      label={column.heading}
      detail={isPassedOver ? "" : detail}
      move={(by) => attempt(moveTo(index, index + by))}
      handlers={handlers}
    />
  );
}

export function InputField({ input, field }: { input: Input; field: Field }) {
  const table = tableNamed(input.table);
  const column = table?.columns[field.column ?? -1];
  const label = input.byPosition && column ? column.name : field.heading;
  return (
    <ColumnRow
      table={table}
      column={column}
      label={label}
      detail={field.examples[0]}
      split={table && !column && (field.width ?? 0) > 1 ? () => askWidths(table, input, field) : undefined}
      handlers={dragSource(() => ({ kind: "field", input, field }))}
    />
  );
}
