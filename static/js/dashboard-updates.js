// Keeps a dashboard up to date, joins and claims included, which the public feed leaves out.

import { onState } from "./live.js";
import { poll } from "./poll.js";

const poller = document.getElementById("dashboard-updates");
const NO_LONGER_A_HOST = [403, 404];

const filterFields = () => [...document.querySelectorAll(".dashboard-filter")];
const filters = (property = "value") => Object.fromEntries(filterFields().map((field) => [field.name, field[property]]));

let wantsAll = false;
// A filter may be typed before this script has loaded, or while an answer is on its way.
let shownFilters = JSON.stringify(filters("defaultValue"));
let askedFilters;

// Every update carries its revision in its markup. Reading it from the page, and not from the
// answers, means that an answer which was never shown cannot pass for one that was.
const shown = () => Number(document.getElementById("shown-revision").dataset.revision);

// A pairing number that expires, or a deadline that passes, raises no revision.
const isOutOfDate = () => Date.parse(document.getElementById("shown-revision").dataset.staleAt) <= Date.now();

const ask = poll(poller, {
  parameters() {
    askedFilters = JSON.stringify(filters());
    const needsAll = wantsAll || askedFilters !== shownFilters || isOutOfDate();
    return { after: needsAll ? "" : shown(), layout: poller.dataset.layout, ...filters() };
  },
  // A slow poll must not paint over the newer answer to a POST.
  accept: (xhr) => Number(xhr.getResponseHeader("X-Revision")) >= shown(),
  answered() {
    wantsAll = false;
    shownFilters = askedFilters;
  },
  // If the viewer is no longer a host, reload: the page that comes back says why.
  failed: (xhr) => NO_LONGER_A_HOST.includes(xhr.status) && location.reload(),
});

// Loads the dashboard's fragments again, as when a filter has changed.
export function reloadDashboard() {
  wantsAll = true;
  ask();
}

onState((state, previous) => state !== previous && ask());
document.addEventListener("reconnected", ask);
