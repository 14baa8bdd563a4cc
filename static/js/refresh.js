// Keeps an open page equal to a fresh load. #refresher asks for the page again, and htmx swaps in
// each region: an element with an id and hx-swap-oob. A page asks when the feed's revision moves,
// at intervals if it has no feed, and on a "stale" event. Any of its elements can add to that:
//
//   data-live="now"       does not wait its turn in a crowd, as on a big screen
//   data-live="joins"     also asks at intervals during registration, since joins move no revision
//   data-live="events"    always asks at intervals, for claims and other events that move none
//   data-entry="ID"       a player's board: asks only when the feed names that player, or everybody
//   data-live="outcome"   on such a board, also asks while there is an outcome
//   data-live="revision"  asks for everything at each revision, even on a board or a dashboard
//   data-until="2027-…"   also asks at that time
//
// A region with data-version is swapped only when that differs, so typing inside it survives.

import { poll } from "./poll.js";

const FIRST_CHECK_MS = 2000;
const LAST_CHECK_MS = 30000;
const LONGEST_WAIT_MS = 600000;
const SPREAD_WITHOUT_A_FEED_MS = 5000;

const all = (selector) => [...document.querySelectorAll(selector)];
const has = (word) => all(`[data-live~="${word}"]`).length > 0;
const ownEntry = Number(document.querySelector("[data-entry]")?.dataset.entry);

// A form's tokens are written differently each time, which is no change.
const NO_CHANGE = /<input[^>]*name="(csrfmiddlewaretoken|once)"[^>]*>| hx-swap-oob="\w+"/g;
const versionOf = (region) => region.dataset.version ?? region.outerHTML.replace(NO_CHANGE, "");
// What the server last sent for each region. Scripts have changed the page's own copy since.
const sent = new Map(all("[hx-swap-oob]").map((region) => [region.id, versionOf(region)]));

// A dashboard's revision is read from the page, and not from the answers, so an answer that was
// never shown cannot pass for one that was. Other pages have none.
const shownRevision = () => document.getElementById("shown-revision")?.dataset.revision;
const filters = (property) => Object.fromEntries(all(".dashboard-filter").map((field) => [field.name, field[property]]));

let state; // The feed's, on a page that has one.
let regionsInAnswer = [];
// When the page last came to need everything, whatever its revision; and when it last asked.
let staleAt = 0;
let askedAt = 0;
let checkAfter = FIRST_CHECK_MS;
let clockError = 0; // The server's clock minus this device's.
let isLeaving = false;

// Milliseconds to wait, so that a crowd that must all ask does not arrive together.
const spreadOut = () => (has("now") ? 0 : Math.random() * (state?.spread ?? SPREAD_WITHOUT_A_FEED_MS));
const markStale = () => (staleAt = performance.now());
const timesLeft = () => all("[data-until]").map(({ dataset }) => Date.parse(dataset.until) - Date.now() - clockError);

export function isBeingTypedOn() {
  return all("input[type=text], input[type=search], textarea").some((input) => input.value !== input.defaultValue);
}

// Loads another page, or by default this one. A page that answered a form has another address.
export function leave(url = document.getElementById("live")?.dataset.reload || location.pathname + location.search) {
  if (!isLeaving) setTimeout(() => location.replace(url), Math.random() * (state?.spread ?? 0));
  isLeaving = true;
}

// Call it with each state of the feed, and the one before. parseInt(edition) is the announcement's version.
export function refreshAfter(current, seen) {
  state = current;
  if (state.revision > seen.revision) {
    checkAfter = FIRST_CHECK_MS;
    if (has("revision")) markStale();
    const isForAll = state.allChanged > seen.revision || parseInt(state.edition) !== parseInt(seen.edition);
    const isOver = has("outcome") && (state.outcome || seen.outcome || state.stage === "closed");
    if (state.changed.some(([revision, entry]) => revision > seen.revision && entry === ownEntry)) askWithin(0);
    else if (sent.size && (!ownEntry || has("revision") || isForAll || isOver)) askWithin(spreadOut());
  }
  planNextCheck();
}

// Joins, deadlines and the games that follow this one change a page without moving its revision.
function planNextCheck() {
  const followsSuccessor = !ownEntry || has("revision") || (has("outcome") && state?.successor?.origin === "playoff");
  const changesUnheard = !state || (state.successor && followsSuccessor) || (state.stage === "registration" && has("joins"));
  if (has("events") || (sent.size && changesUnheard)) askWithin(has("now") ? FIRST_CHECK_MS : checkAfter + spreadOut());
  for (const left of timesLeft()) {
    if (left > -LAST_CHECK_MS) askWithin(Math.min(Math.max(left, 0) + 1000, LONGEST_WAIT_MS));
  }
}

function refreshAll() {
  markStale();
  askWithin(0);
}

// A slow answer must not paint over the newer answer to a POST.
const isNew = (xhr) => !shownRevision() || Number(xhr.getResponseHeader("X-Revision")) >= Number(shownRevision());

const askWithin = poll(document.getElementById("refresher"), {
  parameters() {
    checkAfter = Math.min(checkAfter * 1.5, LAST_CHECK_MS);
    askedAt = performance.now();
    const wantsAll = staleAt || timesLeft().some((left) => left <= 0);
    return shownRevision() && { after: wantsAll ? "" : shownRevision(), ...filters("value") };
  },
  isOurs: (xhr) => xhr.status === 204 || /hx-swap-oob|id="announcer"/.test(xhr.responseText),
  isNew,
  answered(xhr) {
    clockError = Date.parse(xhr.getResponseHeader("Date")) - Date.now() || 0;
    if (xhr.status === 200 && isNew(xhr)) {
      if (staleAt < askedAt) staleAt = 0;
      const hasNewLayout = regionsInAnswer.join() !== [...sent.keys()].join();
      if (hasNewLayout && !isBeingTypedOn()) leave();
    }
    planNextCheck();
  },
  // If the viewer is no longer a host, or the page is gone, the page that comes back says why.
  failed: (xhr) => [403, 404].includes(xhr.status) && xhr.responseText.includes('id="announcer"') && leave(),
});

document.addEventListener("htmx:beforeSwap", () => (regionsInAnswer = []));
document.addEventListener("htmx:oobErrorNoTarget", ({ detail }) => regionsInAnswer.push(detail.content.id));
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const { target, fragment } = detail;
  const version = versionOf(fragment.id ? fragment : fragment.firstElementChild);
  regionsInAnswer.push(target.id);
  detail.shouldSwap = version !== sent.get(target.id);
  if (detail.shouldSwap) checkAfter = FIRST_CHECK_MS;
  sent.set(target.id, version);
  for (const { id, open } of target.querySelectorAll("details[id]")) fragment.querySelector(`#${id}`)?.toggleAttribute("open", open);
});
document.addEventListener("stale", refreshAll);
document.addEventListener("input", ({ target }) => target.matches(".dashboard-filter") && markStale());

// A filter may have been typed before this script arrived.
if (JSON.stringify(filters("value")) !== JSON.stringify(filters("defaultValue"))) refreshAll();
if (!document.getElementById("live")) planNextCheck();
