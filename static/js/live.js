// Keeps an open page equal to a fresh load.
//
// #live follows the session's feed. Each answer is the whole public state, so nothing can be missed.
//
//   data-show="NAME"      has that text of the feed's state
//   data-stages="A B"     is shown only in those stages
//   data-news             is read out by a screen reader when it changes
//
// For the rest, #refresher asks for the page again, and htmx swaps in each region: an element with
// an id and hx-swap-oob. A page asks when the feed's revision moves, at intervals if it has no feed,
// and on a "stale" event. Any of its elements can add to that:
//
//   data-live="now"       does not wait its turn in a crowd, as on a big screen
//   data-live="joins"     also asks at intervals during registration, since joins move no revision
//   data-live="events"    always asks at intervals, for claims and other events that move none
//   data-entry="ID"       a player's board: asks only when the feed names that player, or everybody
//   data-live="outcome"   on such a board, also asks while there is an outcome
//   data-live="revision"  asks for everything at each revision, even on a board or a dashboard
//
// A region with data-version is swapped only when that differs, so typing inside it survives.

import "./countdown.js";
import { poll } from "./poll.js";
import { all, byId, load, save } from "./site.js";
import { announce, gettext, readersLocale } from "./words.js";

const live = byId("live");
const listeners = [];
const readState = () => (live ? JSON.parse(byId("feed").dataset.state) : {});

let state = readState();
let news;

// Calls listener(state, previous) now, and whenever htmx has changed the page.
export function onState(listener) {
  listeners.push(listener);
  listener(state, state);
}

// The regions

const FIRST_CHECK_MS = 2000;
const LAST_CHECK_MS = 30000;
const SPREAD_WITHOUT_A_FEED_MS = 5000;
const TYPING_PAUSE_MS = 250;
const FORM_ANSWER_MS = 15000;

const has = (word) => all(`[data-live~="${word}"]`).length > 0;
const ownEntry = Number(document.querySelector("[data-entry]")?.dataset.entry);

// A form's tokens are written differently each time, which is no change.
const NO_CHANGE = /<input[^>]*name="(csrfmiddlewaretoken|once)"[^>]*>| hx-swap-oob="\w+"/g;
const versionOf = (region) => region.dataset.version ?? region.outerHTML.replace(NO_CHANGE, "");
// What the server last sent for each region. Scripts have changed the page's own copy since.
const sent = new Map(all("[hx-swap-oob]").map((region) => [region.id, versionOf(region)]));

// A dashboard's revision is read from the page, and not from the answers, so an answer that was
// never shown cannot pass for one that was. Other pages have none.
const shownRevision = () => byId("shown-revision")?.dataset.revision;
// A slow answer must not paint over the newer answer to a POST.
const isNew = (xhr) => !shownRevision() || Number(xhr.getResponseHeader("X-Revision")) >= Number(shownRevision());
const isBeingTypedOn = () => all("input[type=text], input[type=search], textarea").some((input) => input.value !== input.defaultValue);
// Milliseconds to wait, so that a crowd that must all ask does not arrive together.
const spreadOut = () => (has("now") ? 0 : Math.random() * (state.spread ?? SPREAD_WITHOUT_A_FEED_MS));

let regionsInAnswer = [];
// When the page last came to need everything, whatever its revision; and when it last asked.
let staleAt = 0;
let askedAt = 0;
let checkAfter = FIRST_CHECK_MS;
let isLeaving = false;
// Until then, loading another page might cancel a form that is on its way.
let formAnsweredBy = 0;

// Loads another page, or by default this one. A page that answered a form has another address.
function leave(url = live?.dataset.reload || location.pathname + location.search) {
  const go = () => (performance.now() < formAnsweredBy ? setTimeout(go, 1000) : location.replace(url));
  if (!isLeaving) setTimeout(go, Math.random() * (state.spread ?? 0));
  isLeaving = true;
}

window.addEventListener("submit", ({ defaultPrevented }) => {
  if (!defaultPrevented) formAnsweredBy = performance.now() + FORM_ANSWER_MS;
});

// Joins, deadlines and the games that follow this one change a page without moving its revision.
function planNextCheck() {
  const followsSuccessor = !ownEntry || has("revision") || (has("outcome") && state.successor?.origin === "playoff");
  const changesUnheard = !live || (state.successor && followsSuccessor) || (state.stage === "registration" && has("joins"));
  if (has("events") || (sent.size && changesUnheard)) refreshWithin(has("now") ? FIRST_CHECK_MS : checkAfter + spreadOut());
}

function refreshAll(wait) {
  staleAt = performance.now();
  refreshWithin(wait);
}

const refreshWithin = poll(byId("refresher"), {
  prepare({ parameters }) {
    checkAfter = Math.min(checkAfter * 1.5, LAST_CHECK_MS);
    askedAt = performance.now();
    if (shownRevision()) parameters.after = staleAt ? "" : shownRevision();
    for (const { name, value } of all(".dashboard-filter")) parameters[name] = value;
  },
  isOurs: (xhr) => xhr.status === 204 || /hx-swap-oob|id="announcer"/.test(xhr.responseText),
  isNew,
  answered(xhr) {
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
document.addEventListener("stale", () => refreshAll(0));
document.addEventListener("input", ({ target }) => target.matches(".dashboard-filter") && refreshAll(TYPING_PAUSE_MS));
// A filter may have been typed before this script arrived.
if (shownRevision() && isBeingTypedOn()) refreshAll(0);

// The feed

// A browser gives one site six connections, and a held poll keeps one busy. So its tabs share three
// slots for held polls, and a tab without a slot asks at intervals.
const SLOTS = ["slot:1", "slot:2", "slot:3"];
const SLOT_MS = 40000;
const WITHOUT_A_SLOT_MS = 1500;
const tab = Math.random();
const offline = byId("offline");

let slot;

function showState() {
  const [previous, said] = [state, news];
  state = readState();
  if (state.revision > previous.revision) follow(previous);
  const texts = { ...state, ...state.game };
  for (const element of all("[data-show]")) element.textContent = texts[element.dataset.show]?.toLocaleString(readersLocale()) ?? "";
  for (const element of all("[data-stages]")) element.hidden = !element.dataset.stages.split(" ").includes(state.stage);
  for (const listener of listeners) listener(state, previous);
  news = all("#live .notice, [data-news]").map((line) => line.textContent.replace(/\s+/g, " ").trim());
  if (said) news.filter((line) => line && !said.includes(line)).forEach(announce);
}

// Refreshes the page, moves on to a successor, or reloads if the announcement page has changed.
function follow(seen) {
  const { code, edition, follow, reload } = live.dataset;
  const { successor } = state;
  if (state.revision > seen.revision) takeNewRevision(seen);
  planNextCheck();
  if (follow && successor && (successor.origin !== "rematch" || "rematches" in live.dataset)) {
    leave(follow.replace(`/${code}/`, `/${successor.code}/`));
  } else if (reload && state.edition !== edition && !isBeingTypedOn()) {
    leave();
  }
}

// parseInt(edition) is the announcement's version.
function takeNewRevision(seen) {
  // Words such as "Ada is verified" may be false once the game has moved on.
  for (const message of all("#messages > :not(.error)")) message.remove();
  checkAfter = FIRST_CHECK_MS;
  if (has("revision")) staleAt = performance.now();
  const isForAll = state.allChanged > seen.revision || parseInt(state.edition) !== parseInt(seen.edition);
  const isOver = has("outcome") && (state.outcome || seen.outcome || state.stage === "closed");
  if (state.changed.some(([revision, entry]) => revision > seen.revision && entry === ownEntry)) refreshWithin(0);
  else if (sent.size && (!ownEntry || has("revision") || isForAll || isOver)) refreshWithin(spreadOut());
}

function goOffline() {
  if (!offline.hidden) return;
  const since = new Date().toLocaleTimeString(readersLocale(), { hour: "numeric", minute: "2-digit" });
  offline.hidden = false;
  offline.textContent = gettext("Offline since %(time)s. This page will catch up by itself.", { time: since });
}

function freeSlot() {
  if (slot && load(slot, {}).tab === tab) save(slot, { until: 0 });
}

function followFeed() {
  const isOurs = (xhr) => xhr.getResponseHeader("X-Poll-Wait") !== null;
  const isSameEpoch = (xhr) => [null, state.epoch].includes(xhr.getResponseHeader("X-Epoch"));
  const askWithin = poll(live, {
    prepare({ parameters }) {
      freeSlot();
      // While offline, ask without `after`, so that an answer comes at once and clears the notice.
      slot = offline.hidden && SLOTS.find((key) => load(key, { until: 0 }).until < Date.now());
      if (!slot) return;
      save(slot, { tab, until: Date.now() + SLOT_MS });
      parameters.after = state.revision;
    },
    isOurs,
    isNew: (xhr) => isSameEpoch(xhr) && Number(xhr.getResponseHeader("X-Revision")) > state.revision,
    answered(xhr) {
      const wasOffline = !offline.hidden;
      offline.hidden = true;
      if (!isSameEpoch(xhr)) return leave();
      if (wasOffline) document.dispatchEvent(new Event("reconnected"));
      askWithin(Math.max(Number(xhr.getResponseHeader("X-Poll-Wait")), slot || wasOffline ? 0 : WITHOUT_A_SLOT_MS));
    },
    // If the game no longer exists, the page that comes back says why.
    failed: (xhr) => (xhr.status === 404 && isOurs(xhr) ? leave(location.pathname) : goOffline()),
  });
  document.addEventListener("due-work-done", () => askWithin(0));
  window.addEventListener("offline", goOffline);
  window.addEventListener("pagehide", freeSlot);
  document.addEventListener("visibilitychange", () => (document.hidden ? freeSlot() : askWithin(0)));
  document.addEventListener("htmx:afterSettle", showState);
  htmx.process(document.body);
  // The feed on the page may be newer than the rest of it.
  follow({ revision: Number(live.dataset.revision), edition: live.dataset.edition });
  showState();
  askWithin(0);
}

if (live) followFeed();
else planNextCheck();
