// Follows the session's feed. Each answer is the whole public state, so nothing can be missed.

import { announce } from "./announce.js";
import { poll } from "./poll.js";
import { refreshStale, spreadOut } from "./refresh.js";
import { takePollSlot } from "./poll-slots.js";
import { refreshRegions, watchRegions } from "./regions.js";
import { gettext, readersLocale } from "./words.js";

const WITHOUT_A_SLOT_MS = 1500;

const live = document.getElementById("live");
const offline = document.getElementById("offline");
const listeners = [];

let state = readState();
let banners = readBanners();
let holding = false;
let leaving = false;

// Calls listener(state, previous) now, after each revision, and after a fragment is swapped in.
// `previous` is the same object as `state` unless the revision has just moved.
export function onState(listener) {
  listeners.push(listener);
  listener(state, state);
}

function readState() {
  return JSON.parse(document.getElementById("feed").dataset.state);
}

function readBanners() {
  return [...live.querySelectorAll(".notice")].map((banner) => banner.textContent);
}

function advance() {
  const previous = state;
  state = readState();
  const said = banners;
  banners = readBanners();
  react(previous.revision, previous.edition);
  tell(previous);
  banners.filter((banner) => !said.includes(banner)).forEach(announce);
}

function tell(previous) {
  dropPassingWords(previous);
  for (const element of document.querySelectorAll("[data-stages]")) {
    element.hidden = !element.dataset.stages.split(" ").includes(state.stage);
  }
  const fingerprint = document.getElementById("fingerprint");
  if (fingerprint && state.fingerprint) fingerprint.textContent = state.fingerprint;
  for (const listener of listeners) listener(state, previous);
}

// After a new state: follows a successor, reloads if the announcement page has changed, or
// refreshes stale parts. parseInt(edition) is the announcement's version.
function react(seenRevision, seenEdition) {
  const { code, edition, follow, reload } = live.dataset;
  const { successor } = state;
  if (follow && successor && (successor.origin !== "rematch" || "rematches" in live.dataset)) {
    leave(follow.replace(`/${code}/`, `/${successor.code}/`));
  } else if (reload && state.edition !== edition && !isBeingTypedOn()) {
    leave(reload);
  } else if (state.revision > seenRevision) {
    refreshStale(state, seenRevision, parseInt(state.edition) !== parseInt(seenEdition));
    refreshRegions(state);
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

function isBeingTypedOn() {
  const inputs = document.querySelectorAll("input[type=text], input[type=search], textarea");
  return [...inputs].some((input) => input.value !== input.defaultValue);
}

function leave(url) {
  if (leaving) return;
  leaving = true;
  setTimeout(() => location.replace(url), spreadOut(state));
}

function goOffline() {
  if (!offline.hidden) return;
  const since = new Date().toLocaleTimeString(readersLocale(), { hour: "numeric", minute: "2-digit" });
  offline.hidden = false;
  offline.textContent = gettext("Offline since %(time)s. This page will catch up by itself.", { time: since });
}

const isSameEpoch = (xhr) => [null, state.epoch].includes(xhr.getResponseHeader("X-Epoch"));
const isGone = (xhr) => xhr.status === 404 && xhr.getResponseHeader("X-Poll-Wait") !== null;

poll(live, {
  parameters() {
    // While offline, ask without `after`, so that an answer comes at once and clears the notice.
    holding = offline.hidden && takePollSlot();
    return holding ? { after: state.revision } : {};
  },
  accept: (xhr) => isSameEpoch(xhr) && Number(xhr.getResponseHeader("X-Revision")) > state.revision,
  answered(xhr) {
    const wasOffline = !offline.hidden;
    offline.hidden = true;
    if (wasOffline) document.dispatchEvent(new Event("reconnected"));
    if (!isSameEpoch(xhr)) {
      leave(live.dataset.reload || location.pathname + location.search);
      return state.spread + WITHOUT_A_SLOT_MS;
    }
    if (readState().revision > state.revision) advance();
    return holding || wasOffline ? 0 : WITHOUT_A_SLOT_MS;
  },
  // If the game no longer exists, the page that comes back says why.
  failed: (xhr) => (isGone(xhr) ? leave(location.pathname) : goOffline()),
});

window.addEventListener("offline", goOffline);
document.addEventListener("htmx:afterSettle", ({ target }) => target !== live && tell(state));
htmx.process(document.body);
for (const message of document.querySelectorAll("#messages > :not(.error)")) {
  message.dataset.passing = live.dataset.revision;
}
watchRegions(state, () => isBeingTypedOn() || leave(live.dataset.reload || location.pathname + location.search));
// The feed on the page may be newer than the rest of it.
react(Number(live.dataset.revision), live.dataset.edition);
tell(state);
