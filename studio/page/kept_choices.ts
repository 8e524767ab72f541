// What the user has chosen, and the mapping has no place for, outlasts a reload. Each tab keeps its own.

import { effect } from "@preact/signals";

import { caller } from "./api";
import { direction, readings, session, sources } from "./state";

const choices = () => ({
  mapping: session.value.mapping.named ? session.value.mapping.path : "",
  direction: direction.value,
  readings: readings.value,
  sources: sources.value,
});

/** The path has the token, so another run of the studio on this port starts afresh. */
const key = location.pathname;

export function restoreChoices(): void {
  const kept = JSON.parse(sessionStorage.getItem(key) ?? "null") as ReturnType<typeof choices> | null;
  if (!kept) return;
  caller.mapping = kept.mapping;
  [direction.value, readings.value, sources.value] = [kept.direction, kept.readings, kept.sources];
}

export function keepChoices(): void {
  effect(() => {
    const now = choices();
    caller.mapping = now.mapping;
    sessionStorage.setItem(key, JSON.stringify(now));
  });
}
