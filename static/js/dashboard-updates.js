// Keeps a dashboard up to date, joins and claims included, which the public feed leaves out.

import { onState } from "./live.js";
import { poll } from "./poll.js";

const desk = document.getElementById("desk");
const revisionOf = (xhr) => Number(xhr.getResponseHeader("X-Revision"));

let shown = Number(desk.dataset.revision);
let wantsAll = false;

function filters() {
  const inputs = [...document.querySelectorAll(".desk-filter")];
  return Object.fromEntries(inputs.map((input) => [input.name, input.value]));
}

const ask = poll(desk, {
  parameters: () => ({ after: wantsAll ? "" : shown, layout: desk.dataset.layout, ...filters() }),
  // A slow poll must not paint over the newer answer to a POST.
  accept: (xhr) => revisionOf(xhr) >= shown,
  answered(xhr) {
    shown = Math.max(shown, revisionOf(xhr));
    wantsAll = false;
  },
});

// Loads the dashboard's fragments again, as when a filter has changed.
export function reloadDesk() {
  wantsAll = true;
  ask();
}

// An action that answers with the dashboard's fragments says in X-Revision how new they are.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.verb === "post") shown = revisionOf(detail.xhr) || shown;
});

onState((state, previous) => state !== previous && ask());
