// Follows the session's feed. Each answer is the whole public state, so nothing can be missed.

import { announce } from "./announce.js";
import { poll } from "./poll.js";
import { refreshStale, spreadOut } from "./refresh.js";
import { takeTurn } from "./poll-slots.js";

const WITHOUT_A_TURN_MS = 1500;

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
  react(previous.revision);
  tell(previous);
  banners.filter((banner) => !said.includes(banner)).forEach(announce);
}

function tell(previous) {
  for (const element of document.querySelectorAll("[data-stages]")) {
    element.hidden = !element.dataset.stages.split(" ").includes(state.stage);
  }
  const fingerprint = document.getElementById("fingerprint");
  if (fingerprint && state.fingerprint) fingerprint.textContent = state.fingerprint;
  for (const listener of listeners) listener(state, previous);
}

function react(seenRevision) {
  const { code, edition, follow, reload } = live.dataset;
  const { successor } = state;
  if (follow && successor && (successor.origin !== "rematch" || "rematches" in live.dataset)) {
    leave(follow.replace(`/${code}/`, `/${successor.code}/`));
  } else if (reload && state.edition !== edition && !isBeingTypedOn()) {
    leave(reload);
  } else {
    refreshStale(state, seenRevision);
  }
}

function isBeingTypedOn() {
  const inputs = document.querySelectorAll("input[type=text]");
  return [...inputs].some((input) => input.value !== input.defaultValue);
}

function leave(url) {
  if (leaving) return;
  leaving = true;
  setTimeout(() => location.replace(url), spreadOut(state));
}

function goOffline() {
  if (!offline.hidden) return;
  const since = new Date().toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  offline.hidden = false;
  offline.textContent = `Offline since ${since}. This page will catch up by itself.`;
}

const isSameEpoch = (xhr) => [null, state.epoch].includes(xhr.getResponseHeader("X-Epoch"));

poll(live, {
  parameters() {
    holding = takeTurn();
    return holding ? { after: state.revision } : {};
  },
  accept: (xhr) => isSameEpoch(xhr) && Number(xhr.getResponseHeader("X-Revision")) > state.revision,
  answered(xhr) {
    offline.hidden = true;
    if (!isSameEpoch(xhr)) {
      leave(live.dataset.reload || location.pathname + location.search);
      return state.spread + WITHOUT_A_TURN_MS;
    }
    if (readState().revision > state.revision) advance();
    return holding ? 0 : WITHOUT_A_TURN_MS;
  },
  failed: goOffline,
});

window.addEventListener("offline", goOffline);
document.addEventListener("htmx:afterSettle", ({ target }) => target !== live && tell(state));
htmx.process(document.body);
// The feed on the page may be newer than the rest of it.
react(Number(live.dataset.revision));
tell(state);
