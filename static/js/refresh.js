// Fragments that load again when the feed says so. Each has hx-get and hx-trigger="refresh", and:
//   data-refresh="entry" data-entry="ID"   when that player's private state has changed
//   data-refresh="revision"                whenever anything public has

import { backOff, onOwn } from "./poll.js";

const pending = new WeakMap();

// Milliseconds to wait, so that a crowd that must all fetch does not arrive together.
export function spreadOut(state) {
  return Math.random() * state.spread;
}

export function refreshStale(state, seenRevision) {
  if (state.revision <= seenRevision) return;
  for (const element of document.querySelectorAll("[data-refresh]")) {
    const id = Number(element.dataset.entry);
    if (state.changed.some(([revision, entry]) => revision > seenRevision && entry === id)) {
      refresh(element, 0);
    } else if (element.dataset.refresh === "revision" || state.allChanged > seenRevision) {
      refresh(element, spreadOut(state));
    }
  }
}

function refresh(element, wait) {
  if (!pending.has(element)) retryUntilLoaded(element);
  clearTimeout(pending.get(element));
  pending.set(element, setTimeout(() => htmx.trigger(element, "refresh"), wait));
}

function retryUntilLoaded(element) {
  let failures = 0;
  onOwn(element, "afterRequest", ({ xhr }) => {
    failures = xhr.status === 200 ? 0 : failures + 1;
    if (failures) refresh(element, backOff(failures));
  });
}
