// A series' pages. They follow no game's feed, so their live regions are checked at intervals.

import { checkRegionsAtIntervals } from "../regions.js";

const SPREAD_MS = 5000;

// The schedule's form shows only the fields that the chosen kind of schedule needs.
function showFieldsFor(repeats) {
  for (const fields of document.querySelectorAll("[data-repeats]")) {
    fields.hidden = !fields.dataset.repeats.split(" ").includes(repeats.value);
  }
}

const repeats = document.querySelector("select[name=repeats]");
if (repeats) {
  repeats.addEventListener("change", () => showFieldsFor(repeats));
  showFieldsFor(repeats);
}

checkRegionsAtIntervals(SPREAD_MS);
