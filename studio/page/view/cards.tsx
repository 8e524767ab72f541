import type { ComponentChildren } from "preact";

import type { Column, Field, Input, Table } from "../api";
import { moveColumn, removeColumn } from "../edit/columns";
import { titleOf } from "../edit/inputs";
import { tableNamed } from "../edit/lists";
import { addColumns, addColumnsTo, removeTable } from "../edit/nodes";
import { askColumn, askFilter, askNewColumn, askTableName } from "../forms";
import { idOf } from "../items";
import { fileName } from "../saving";
import * as state from "../state";
import { attempt, change, direction, itemAt, outline, selectedIds, shownTab } from "../state";
import { classes, dragSource, dropTarget, Empty, Icon, IconButton, moveFocus, ProblemText } from "./parts";
import { pickFile } from "./picker";

interface RowProps {
  table?: Table;
  column?: Column;
  label: string;
  detail?: string;
  /** Moves it up or down. */
  move?: (by: number) => void;
  handlers: object;
}

function ColumnRow({ table, column, label, detail, move, handlers }: RowProps) {
  const node = column?.path && idOf(column.path);
  const edit = table && column?.maker ? () => askColumn(table, column) : undefined;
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
        {edit && <IconButton icon="edit" label={`Edit ${label}`} tabIndex={-1} onClick={edit} />}
        {remove && <IconButton icon="close" label={`Remove ${label}`} tabIndex={-1} onClick={remove} />}
      </span>
      {column && <span class="type">{column.type}</span>}
    </li>
  );
}

function TableColumn({ table, column, index }: { table: Table; column: Column; index: number }) {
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

function InputField({ input, field }: { input: Input; field: Field }) {
  const table = tableNamed(input.table);
  const column = table?.columns[field.column ?? -1];
  const label = input.record && column ? column.name : field.heading;
  return (
    <ColumnRow
      table={table}
      column={column}
      label={label}
      detail={field.example}
      handlers={dragSource(() => ({ kind: "field", input, field }))}
    />
  );
}

function TableTools({ table }: { table: Table }) {
  const remove = () => attempt(change((draft) => removeTable(draft, table, itemAt(table.path))));
  return (
    <>
      {direction.value === "flatten" && (
        <>
          <button class="plain" title="Add a computed column" onClick={() => askNewColumn(table, "computed")}>
            + Computed
          </button>
          <button class="plain" title="Add a column from an XPath" onClick={() => askNewColumn(table, "xpath")}>
            + XPath
          </button>
        </>
      )}
      <IconButton icon="filter" label={`Filter ${table.name}`} onClick={() => askFilter(table)} />
      <IconButton icon="edit" label={`Rename ${table.name}`} onClick={() => askTableName(table)} />
      <IconButton icon="trash" label={`Remove the table ${table.name}`} onClick={remove} />
    </>
  );
}

function Card({ table, input, children }: { table?: Table; input?: Input; children: ComponentChildren }) {
  const title = table?.name ?? (input ? titleOf(input) : "");
  const origin = input && (input.record && table ? `record ${input.record.code}` : fileName(input.file));
  const drop = dropTarget((what) =>
    table && what.kind === "nodes" ? () => change((draft) => addColumnsTo(draft, what.items, table)) : undefined,
  );
  const loop = table && idOf(table.path);
  return (
    <section class="card" aria-label={title} {...drop}>
      <header
        data-from={loop}
        onClick={() => (selectedIds.value = loop ? [loop] : [])}
        {...(input && dragSource(() => ({ kind: "input", input })))}
      >
        <Icon name="table" />
        <h3>{title}</h3>
        <small>{origin}</small>
        {table && <TableTools table={table} />}
      </header>
      {input?.problem && <ProblemText problem={input.problem} />}
      <ul>{children}</ul>
      {table?.filter && (
        <button class="plain filter-text" onClick={() => askFilter(table)}>
          <Icon name="filter" />
          <code>{table.filter}</code>
        </button>
      )}
    </section>
  );
}

function TableCard({ table }: { table: Table }) {
  return (
    <Card table={table}>
      {table.columns.map((column, index) => (
        <TableColumn key={column.name === "_" ? index : column.heading} table={table} column={column} index={index} />
      ))}
      {!table.columns.some((column) => column.maker && !column.parentKey) && (
        <li class="hint">Drag nodes here to make columns</li>
      )}
    </Card>
  );
}

function NewTable() {
  const drop = dropTarget((what) =>
    what.kind === "nodes" ? () => change((draft) => addColumns(draft, what.items)) : undefined,
  );
  if (outline.value.tables.length > 0)
    return (
      <div class="new-table" {...drop}>
        Drop an element that repeats here for another table
      </div>
    );
  return (
    <div class="new-table first" {...drop}>
      <Empty title="No tables yet">
        Drag an element that repeats here. Each occurrence becomes a row, and its values become columns.
      </Empty>
    </div>
  );
}

function NoInputs() {
  return (
    <Empty title="No tables are open">
      <span>Open CSV files or a multi-record file, and drag their columns onto the tree.</span>
      <button class="primary" onClick={pickFile}>
        Open a file…
      </button>
    </Empty>
  );
}

/** Until a table is mapped, the user may overrule how the files look. */
function LayoutChoice() {
  const { inputs, tables } = outline.value;
  if (inputs.length === 0 || tables.length > 0) return null;
  const onChange = (value: string) => {
    state.asRecords.value = value === "records";
    state.refresh();
  };
  return (
    <select
      aria-label="Layout of the files"
      value={inputs[0]?.record ? "records" : "header"}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      <option value="header">The first line is a header</option>
      <option value="records">Each line starts with a record code</option>
    </select>
  );
}

export function Cards() {
  const { tables } = outline.value;
  const inputs = outline.value.inputs.filter((input) => input.fields.length > 0 || input.problem || input.record);
  const withoutInput = tables.filter((table) => !inputs.some((input) => input.table === table.name));
  return (
    <section class="pane cards-pane">
      <header>
        <h2>{direction.value === "flatten" ? "Tables" : "Source tables"}</h2>
        <LayoutChoice />
      </header>
      <div class="cards" onKeyDown={(event) => moveFocus(event, ".column")}>
        {inputs.map((input) => (
          <Card key={input.file + input.record?.code} input={input} table={tableNamed(input.table)}>
            {input.fields.map((field) => (
              <InputField input={input} field={field} />
            ))}
          </Card>
        ))}
        {withoutInput.map((table) => (
          <TableCard key={table.name} table={table} />
        ))}
        {direction.value === "flatten" ? <NewTable /> : outline.value.inputs.length === 0 && <NoInputs />}
      </div>
    </section>
  );
}
