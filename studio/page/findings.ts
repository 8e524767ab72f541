// What the preview has found, by the node and by the line that it is about.

import { computed } from "@preact/signals";

import type { Place, Reject } from "./api";
import { tableNamed } from "./edit/lists";
import { itemNear, type Item } from "./items";
import { itemAt, preview, roots } from "./state";

export interface Finding extends Place {
  message: string;
  isError: boolean;
  item?: Item;
}

export const rejectText = ({ column, reason }: Reject): string => (column ? `${column}: ${reason}` : reason);

export function itemOfReject(reject: Reject): Item | undefined {
  const table = tableNamed(reject.table);
  const column = table?.columns.find(({ name, heading }) => [name, heading].includes(reject.column));
  return itemAt(column?.path ?? table?.path);
}

export const findings = computed((): Finding[] => {
  const { rejects = [], faults = [], notes = [] } = preview.value ?? {};
  // A row that the schema or a rule refuses is a fault too, which knows its node better.
  const isFault = ({ reason }: Reject) => faults.some(({ message }) => reason.includes(message.split(";")[0] ?? ""));
  return [
    ...rejects.map((one) => ({
      ...one,
      message: rejectText(one),
      isError: true,
      item: isFault(one) ? undefined : itemOfReject(one),
    })),
    ...faults.map((one) => ({ ...one, item: itemNear(roots.value, one.node) })),
    ...notes.flatMap(({ text, places }) => places.map((place) => ({ ...place, message: text, isError: false }))),
  ];
});
