// Follows the session's feed. Each answer is the whole public state, so nothing can be missed.

import "./countdown.js";
import { poll } from "./poll.js";
import { isBeingTypedOn, leave, refreshAfter } from "./refresh.js";
import { load, save } from "./storage.js";
import { announce, gettext, readersLocale } from "./words.js";

// A browser gives one site six connections, and a held poll keeps one busy. So its tabs share three
// slots for held polls, and a tab without a slot asks at intervals.
const SLOTS = ["slot:1", "slot:2", "slot:3"];
const SLOT_MS = 40000;
const WITHOUT_A_SLOT_MS = 1500;
const tab = Math.random();

const live = document.getElementById("live");
const offline = document.getElementById("offline");
const listeners = [];

const readState = () => JSON.parse(document.getElementById("feed").dataset.state);
// What a screen reader is told of when it appears.
const readNews = () => [...document.querySelectorAll("#live .notice, [data-news]")].map((line) => line.textContent.replace(/\s+/g, " ").trim());

let state = readState();
let news = readNews();
let slot;

// Calls listener(state, previous) now, and whenever htmx has changed the page.
export function onState(listener) {
  listeners.push(listener);
  listener(state, state);
}

function showState() {
  const [previous, said] = [state, news];
  [state, news] = [readState(), readNews()];
  if (state.revision > previous.revision) follow(previous);
  dropPassingWords(previous);
  for (const element of document.querySelectorAll("[data-stages]")) {
    element.hidden = !element.dataset.stages.split(" ").includes(state.stage);
  }
  const fingerprint = document.getElementById("fingerprint");
  if (fingerprint && state.fingerprint) fingerprint.textContent = state.fingerprint;
  for (const listener of listeners) listener(state, previous);
  news.filter((line) => line && !said.includes(line)).forEach(announce);
}

// Refreshes the page, moves on to a successor, or reloads if the announcement page has changed.
function follow(seen) {
  const { code, edition, follow, reload } = live.dataset;
  const { successor } = state;
  refreshAfter(state, seen);
  if (follow && successor && (successor.origin !== "rematch" || "rematches" in live.dataset)) {
    leave(follow.replace(`/${code}/`, `/${successor.code}/`));
  } else if (reload && state.edition !== edition && !isBeingTypedOn()) {
    leave();
  }
}

// Words such as "Ada is verified" may be false once the game has moved on. data-passing holds the
// revision at which they were true; left empty, they last until the next move or stage.
function dropPassingWords(previous) {
  const hasMoved = state.game.move !== previous.game.move || state.stage !== previous.stage;
  for (const element of document.querySelectorAll("[data-passing]")) {
    const { passing } = element.dataset;
    if (passing ? Number(passing) < state.revision : hasMoved) element.remove();
  }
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

const isOurs = (xhr) => xhr.getResponseHeader("X-Poll-Wait") !== null;
const isSameEpoch = (xhr) => [null, state.epoch].includes(xhr.getResponseHeader("X-Epoch"));

const askWithin = poll(live, {
  parameters() {
    freeSlot();
    // While offline, ask without `after`, so that an answer comes at once and clears the notice.
    slot = offline.hidden && SLOTS.find((key) => load(key, { until: 0 }).until < Date.now());
    if (slot) save(slot, { tab, until: Date.now() + SLOT_MS });
    return slot && { after: state.revision };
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
for (const message of document.querySelectorAll("#messages > :not(.error)")) {
  message.dataset.passing = live.dataset.revision;
}
// The feed on the page may be newer than the rest of it.
follow({ revision: Number(live.dataset.revision), edition: live.dataset.edition });
showState();
askWithin(0);
