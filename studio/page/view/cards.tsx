import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

import type { Input, Table } from "../api";
import { change, changeInside, inferMapping } from "../change";
import { titleOf } from "../edit/fields";
import { passOver } from "../edit/inputs";
import { inputOf, tableNamed } from "../edit/lists";
import { addTables, removeTable } from "../edit/nodes";
import { askLayout, askText } from "../forms/inputs";
import { askLinks } from "../forms/links";
import { dropOnTable } from "../forms/nodes";
import { askFilter, askNewColumn, askTableName } from "../forms/tables";
import { askAssertion, askSummary } from "../forms/totals";
import { idOf, isWithin } from "../items";
import { fileName } from "../saving";
import { attempt, direction, hasOpen, itemAt, outline, selectedIds, yaml } from "../state";
import { InputField, TableColumn } from "./columns";
import { openDialog } from "./dialog";
import { restoreFocus } from "./focus";
import { fewRows, InSight } from "./in_sight";
import { dragSource, dropTarget, Empty, Icon, IconButton, moveFocus, ProblemText } from "./parts";
import { pickFile } from "./picker";

function TableTools({ table }: { table: Table }) {
  const remove = () => attempt(change((draft) => removeTable(draft, table, itemAt(table.path))));
  return (
    <>
      {direction.value === "flatten" && (
        <>
          <button class="plain" title="Add a computed column" onClick={() => askNewColumn(table, "computed")}>
            + Computed
          </button>
          {!table.summarizes && (
            <button class="plain" title="Add a column from an XPath" onClick={() => askNewColumn(table, "xpath")}>
              + XPath
            </button>
          )}
          {table.own && <IconButton icon="sum" label={`Summarize ${table.name}`} onClick={() => askSummary(table)} />}
          <IconButton icon="layout" label={`Layout of ${table.name}`} onClick={() => askText(table.name, false)} />
        </>
      )}
      <IconButton icon="filter" label={`Filter ${table.name}`} onClick={() => askFilter(table)} />
      <IconButton icon="edit" label={`Rename ${table.name}`} onClick={() => askTableName(table)} />
      <IconButton icon="trash" label={`Remove the table ${table.name}`} onClick={remove} />
    </>
  );
}

/** Under the columns: how its rows find their parents, and which of them are kept. */
function TableNotes({ table, input }: { table: Table; input?: Input }) {
  const loop = table.own ? itemAt(table.path) : undefined;
  const relink = (name: string) => {
    const parent = inputOf(name);
    if (parent && input) attempt(askLinks([{ parent, child: input }]));
  };
  return (
    <>
      {input?.unlinked?.filter(inputOf).map((name) => (
        <button class="plain note bad" onClick={() => relink(name)}>
          <Icon name="link" />
          Link it to {name}…
        </button>
      ))}
      {table.filter && (
        <button class="plain note" onClick={() => askFilter(table)}>
          <Icon name="filter" />
          <code>{table.filter}</code>
        </button>
      )}
      {loop?.assertions?.map((message) => (
        <button class="plain note" title="An assertion" onClick={() => askAssertion(loop, message)}>
          <Icon name="check" />
          <code>{message}</code>
        </button>
      ))}
    </>
  );
}

function Card({ table, input, children }: { table?: Table; input?: Input; children: ComponentChildren }) {
  const title = table?.name ?? (input ? titleOf(input) : "");
  const summary = table?.summarizes && `summary of ${table.summarizes.join(", ")}`;
  const origin = summary ?? (input && (input.code && table ? `record ${input.code}` : fileName(input.source)));
  const drop = dropTarget((what) =>
    table && what.kind === "nodes" && direction.value === "flatten" ? () => dropOnTable(what.items, table) : undefined,
  );
  const loop = table && (table.own || !table.summarizes) ? idOf(table.path) : undefined;
  return (
    <section class="card" aria-label={title} {...drop}>
      <header
        data-from={loop}
        onClick={() => (selectedIds.value = loop ? [loop] : [])}
        {...(input && dragSource(() => ({ kind: "input", input })))}
      >
        <Icon name="table" />
        <h3 title={title}>{title}</h3>
        <small title={input?.source}>{origin}</small>
        {table && <TableTools table={table} />}
        {input?.code && !table && (
          <IconButton
            icon="close"
            label={`Pass over ${title}`}
            onClick={() => attempt(change((draft) => passOver(draft, input)))}
          />
        )}
        {input && (input.problem ?? (input.layout && (input.layout.isText || !table))) && (
          <IconButton icon="layout" label={`Layout of ${title}`} onClick={() => askLayout(input)} />
        )}
      </header>
      {input?.problem && <ProblemText problem={input.problem} />}
      <ul>{children}</ul>
      {table && <TableNotes table={table} input={input} />}
    </section>
  );
}

function hintFor({ summarizes, columns, path }: Table): string | undefined {
  if (summarizes) return undefined;
  if (direction.value === "flatten")
    return columns.some((column) => column.maker && !column.parentKey) ? undefined : "Drag nodes here to make columns";
  return hasOpen("table") ? `To choose its file, drag that heading onto ${path.at(-1)}` : undefined;
}

function TableCard({ table }: { table: Table }) {
  const hint = hintFor(table);
  return (
    <Card table={table}>
      {table.columns.map((column, index) => (
        <TableColumn key={column.name === "_" ? index : column.heading} table={table} column={column} index={index} />
      ))}
      {hint && <li class="hint">{hint}</li>}
    </Card>
  );
}

function NewTable() {
  const drop = dropTarget((what) => (what.kind === "nodes" ? () => changeInside(what.items, addTables) : undefined));
  if (outline.value.tables.length > 0)
    return (
      <div class="new-table" {...drop}>
        Drop an element that repeats here for another table
      </div>
    );
  return (
    <div class="new-table first" {...drop}>
      <Empty title="No tables yet">
        <span>Drag an element that repeats here. Each occurrence becomes a row, and its values become columns.</span>
        {hasOpen("sample") && yaml.value.trim() === "" && (
          <button onClick={() => attempt(inferMapping())}>Or map everything</button>
        )}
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

function InputCard({ input }: { input: Input }) {
  const table = tableNamed(input.table);
  const isUnsplit = input.fields.length === 1 && input.fields[0]?.width && input.fields[0].column === undefined;
  return (
    <Card input={input} table={table}>
      {input.fields.map((field, index) => (
        <InputField input={input} field={field} index={index} />
      ))}
      {isUnsplit && !table && <li class="hint">Drag the heading onto an element, then split the line</li>}
    </Card>
  );
}

const [headingHeight, columnHeight] = [32, 23];

export function Cards() {
  const { tables } = outline.value;
  const inputs = outline.value.inputs.filter((input) => input.fields.length > 0 || input.problem || input.code);
  // Files come in the order of the tree once they are mapped. Record types keep that of their file.
  const rank = ({ table, code }: Input) =>
    table && !code ? tables.findIndex(({ name }) => name === table) : tables.length;
  inputs.sort((one, other) => rank(one) - rank(other));
  const withoutInput = tables.filter((table) => !inputs.some((input) => input.table === table.name));
  const list = useRef<HTMLDivElement>(null);
  const selected = selectedIds.value.length === 1 ? selectedIds.value[0] : undefined;
  useEffect(() => {
    if (list.current?.matches(":focus-within")) return;
    list.current?.querySelector(".column.selected")?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  useEffect(restoreFocus, [tables, openDialog.value]);
  const isShort =
    inputs.flatMap(({ fields }) => fields).length + withoutInput.flatMap(({ columns }) => columns).length <= fewRows;
  const selectedPath = selected?.split("\n");
  const holdsSelected = (table?: Table) =>
    !!selectedPath &&
    !!table?.columns.some(
      ({ path, parentKey }) => !parentKey && path?.length === selectedPath.length && isWithin(path, selectedPath),
    );
  const stretch = (key: string, rows: number, table: Table | undefined, draw: () => ComponentChildren) => (
    <InSight
      key={key}
      height={headingHeight + rows * columnHeight}
      isWanted={isShort || holdsSelected(table)}
      draw={draw}
    />
  );
  return (
    <section class="pane cards-pane">
      <header>
        <h2>{direction.value === "flatten" ? "Tables" : "Source tables"}</h2>
      </header>
      <div class="cards" ref={list} onKeyDown={(event) => moveFocus(event, ".column")}>
        {inputs.map((input) =>
          stretch(`${input.source} ${input.code}`, input.fields.length, tableNamed(input.table), () => (
            <InputCard input={input} />
          )),
        )}
        {withoutInput.map((table) =>
          stretch(table.name, table.columns.length, table, () => <TableCard table={table} />),
        )}
        {direction.value === "flatten" ? <NewTable /> : outline.value.inputs.length === 0 && <NoInputs />}
      </div>
    </section>
  );
}
