import type { Table } from "../api";
import { outline } from "../state";
import { counted, Empty, Icon } from "./parts";

function Entity({ table, tables }: { table: Table; tables: Table[] }) {
  const keys = table.columns.filter((column) => column.key || column.parentKey);
  const children = tables.filter((other) => other.parent === table.name);
  return (
    <li>
      <div class="entity">
        <strong>{table.name}</strong>
        {keys.map((column) => (
          <span title={column.parentKey ? `The key of ${table.parent}` : "Key"}>
            <Icon name={column.parentKey ? "link" : "key"} />
            {column.heading}
          </span>
        ))}
        <small>{counted(table.columns.length - keys.length, keys.length > 0 ? "more column" : "column")}</small>
      </div>
      {children.length > 0 && (
        <ul>
          {children.map((child) => (
            <Entity table={child} tables={tables} />
          ))}
        </ul>
      )}
    </li>
  );
}

/** Each table with its keys, and to its right the tables that have many rows for one of its own. */
export function Diagram() {
  const { tables } = outline.value;
  if (tables.length === 0) return <Empty title="No tables yet">Their keys and links will show here.</Empty>;
  const outermost = tables.filter((table) => !tables.some((other) => other.name === table.parent));
  return (
    <div class="diagram" tabIndex={0}>
      <ul>
        {outermost.map((table) => (
          <Entity table={table} tables={tables} />
        ))}
      </ul>
    </div>
  );
}
