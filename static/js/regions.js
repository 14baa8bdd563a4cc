// Keeps parts of an open page equal to a fresh load, by fetching the page again and copying them.
//
//   <div id="…" data-live>       is replaced whenever the revision moves
//   data-live="joins"            also follows joins, which do not move the revision
//   data-live="events"           also follows every other event that does not, such as a claim
//   data-live="now"              does not wait its turn in a crowd, as on a big screen
//   data-until="2027-01-01T…"    is also replaced at that time
//   data-version="…"             is replaced only when this differs, so typing inside it survives

import { backOff } from "./poll.js";

const FIRST_CHECK_MS = 2000;
const LAST_CHECK_MS = 30000;
const TIMEOUT_MS = 30000;

const regionsOf = (page) => [...page.querySelectorAll("[data-live][id]")];
const has = (word) => Boolean(document.querySelector(`[data-live~="${word}"]`));
const idsOf = (regions) => regions.map((region) => region.id).join();

// What the server last sent for each region. Scripts have changed the page's own copy since.
const sent = new Map();

let state;
let onNewLayout;
let hasNoFeed = false;
let timer;
let dueAt = Infinity;
let isFetching = false;
let isStale = false;
let failures = 0;
let checkAfter = FIRST_CHECK_MS;
// The server's clock minus this device's.
let clockError = 0;

// `reload` is called if a fresh load has other regions than this page has.
export function watchRegions(current, reload) {
  state = current;
  onNewLayout = reload;
  planNextCheck();
}

// For a page that follows no game's feed: its regions are checked at intervals.
export function checkRegionsAtIntervals(spread) {
  hasNoFeed = true;
  watchRegions({ spread }, () => location.reload());
}

export function refreshRegions(current) {
  state = current;
  isStale = true;
  checkAfter = FIRST_CHECK_MS;
  fetchWithin(has("now") ? 0 : Math.random() * state.spread);
}

// An earlier appointment is kept, or a fast game would put the fetch off for ever.
function fetchWithin(wait) {
  if (!regionsOf(document).length || Date.now() + wait >= dueAt) return;
  clearTimeout(timer);
  dueAt = Date.now() + wait;
  timer = setTimeout(fetchRegions, wait);
}

// Joins, deadlines and the games that follow this one change a page without moving its revision.
function planNextCheck() {
  if (hasNoFeed || has("events") || state.successor || (state.stage === "registration" && has("joins"))) {
    fetchWithin(has("now") ? FIRST_CHECK_MS : checkAfter + Math.random() * state.spread);
  }
  for (const { dataset } of document.querySelectorAll("[data-live][data-until]")) {
    const left = Date.parse(dataset.until) - Date.now() - clockError;
    if (left > -LAST_CHECK_MS) fetchWithin(Math.min(Math.max(left, 0) + 1000, LAST_CHECK_MS * 20));
  }
}

async function fetchRegions() {
  dueAt = Infinity;
  if (isFetching || document.hidden) return;
  isFetching = true;
  isStale = false;
  try {
    const didChange = copyRegions(await freshPage());
    failures = 0;
    checkAfter = didChange ? FIRST_CHECK_MS : Math.min(checkAfter * 1.5, LAST_CHECK_MS);
  } catch {
    failures += 1;
    isStale = true;
  }
  isFetching = false;
  if (isStale) fetchWithin(failures ? backOff(failures) : 0);
  planNextCheck();
}

async function freshPage() {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), TIMEOUT_MS);
  const response = await fetch(location.href, { headers: { "X-Regions": "1" }, signal: limit.signal });
  // Whoever is no longer a host is told so by the page that a reload brings.
  if (response.status === 403) location.reload();
  if (response.status >= 500) throw new Error(`The server answered ${response.status}.`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A Wi-Fi sign-in page answers too, but it is not one of ours.
  if (!page.getElementById("announcer")) throw new Error("The answer came from somewhere else.");
  clockError = Date.parse(response.headers.get("Date")) - Date.now() || 0;
  return page;
}

function copyRegions(page) {
  const fresh = regionsOf(page);
  if (idsOf(fresh) !== idsOf(regionsOf(document))) {
    onNewLayout();
    return false;
  }
  const changed = fresh.filter(hasChanged);
  changed.forEach(replace);
  return changed.length > 0;
}

function hasChanged(region) {
  const { version } = region.dataset;
  if (version !== undefined) return version !== document.getElementById(region.id).dataset.version;
  return sent.get(region.id) !== withoutTokens(region);
}

// A form's tokens are written differently each time, which is no change.
const withoutTokens = (region) => region.outerHTML.replace(/<input[^>]*name="(csrfmiddlewaretoken|once)"[^>]*>/g, "");

function replace(region) {
  sent.set(region.id, withoutTokens(region));
  const old = document.getElementById(region.id);
  const focused = old.contains(document.activeElement) && document.activeElement.id;
  const opened = [...old.querySelectorAll("details[id][open]")].map((details) => details.id);
  old.replaceWith(region);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  htmx.process(region);
  // The site's other scripts dress new markup when htmx says that it has settled.
  htmx.trigger(region, "htmx:afterSettle");
}

function catchUp() {
  if (isStale) fetchWithin(0);
  else if (state) planNextCheck();
}

document.addEventListener("visibilitychange", catchUp);
document.addEventListener("reconnected", catchUp);
