// Fragments that load again when the feed says so. Each has hx-get and hx-trigger="refresh", and:
//   data-refresh="entry" data-entry="ID"   when that player's private state, or the announcement, has changed
//   data-refresh="revision"                whenever anything public has

import { backOff, onOwn } from "./poll.js";

// For each fragment that has been asked for: the timer of its next request, and when that is due.
const appointments = new WeakMap();

// Milliseconds to wait, so that a crowd that must all fetch does not arrive together.
export function spreadOut(state) {
  return Math.random() * state.spread;
}

export function refreshStale(state, seenRevision, isNewlyAnnounced) {
  for (const element of document.querySelectorAll("[data-refresh]")) {
    const id = Number(element.dataset.entry);
    if (state.changed.some(([revision, entry]) => revision > seenRevision && entry === id)) {
      refresh(element, 0);
    } else if (element.dataset.refresh === "revision" || state.allChanged > seenRevision || isNewlyAnnounced) {
      refresh(element, spreadOut(state));
    }
  }
}

// Refreshes the element after `wait`, unless a refresh is due sooner. Otherwise a fast game would
// put it off for ever.
function refresh(element, wait) {
  if (!appointments.has(element)) retryUntilLoaded(element);
  const { timer, dueAt = Infinity } = appointments.get(element) ?? {};
  if (Date.now() + wait >= dueAt) return;
  clearTimeout(timer);
  const ask = () => {
    appointments.set(element, {});
    htmx.trigger(element, "refresh");
  };
  appointments.set(element, { timer: setTimeout(ask, wait), dueAt: Date.now() + wait });
}

function retryUntilLoaded(element) {
  let failures = 0;
  onOwn(element, "afterRequest", ({ xhr }) => {
    failures = xhr.status === 200 ? 0 : failures + 1;
    if (failures) refresh(element, backOff(failures));
  });
  document.addEventListener("reconnected", () => failures && refresh(element, 0));
}
