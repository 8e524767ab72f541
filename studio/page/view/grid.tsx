import type { PreviewTable, Reject } from "../api";
import { rejectText } from "../findings";
import { fileName } from "../saving";
import { classes, Empty } from "./parts";

/** Rows and bad rows together, in the order of the documents and their lines. */
function inOrder(table: PreviewTable, rejects: Reject[]) {
  const sources = [...new Set([...table.rows, ...rejects].map(({ source }) => source))];
  const entries = [
    ...table.rows.map((row) => ({ ...row, reject: undefined })),
    ...rejects.map((reject) => ({ source: reject.source, line: reject.line, cells: [], reject })),
  ];
  if (rejects.length === 0) return entries;
  return entries.sort(
    (one, other) => sources.indexOf(one.source) - sources.indexOf(other.source) || one.line - other.line,
  );
}

export function Grid({ table, rejects, limit }: { table: PreviewTable; rejects: Reject[]; limit: number }) {
  const entries = inOrder(table, rejects).slice(0, limit);
  return (
    <div class="grid" tabIndex={0}>
      <table aria-label={`Rows of ${table.name}`}>
        <thead>
          <tr>
            <th class="line">line</th>
            {table.columns.map(({ name, number }) => (
              <th class={classes({ number })}>{name}</th>
            ))}
            <th class="rest" />
          </tr>
        </thead>
        <tbody>
          {entries.map(({ source, line, cells, reject }) => (
            <tr class={classes({ bad: reject })}>
              <td class="line" title={fileName(source)}>
                {line || ""}
              </td>
              {cells.map((cell, index) => (
                <td
                  class={classes({ number: table.columns[index]?.number, null: cell === null })}
                  title={cell ?? undefined}
                >
                  {cell ?? "null"}
                </td>
              ))}
              {reject ? (
                <td colSpan={table.columns.length + 1} title={reject.data}>
                  {rejectText(reject)}
                  {reject.hint && <small> ({reject.hint})</small>}
                </td>
              ) : (
                <td />
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {entries.length === 0 && <Empty title="No rows">Nothing that was read gives a row of {table.name}.</Empty>}
    </div>
  );
}
