// Every countdown, by the server's clock. An element says what it counts down to:
//
//   data-countdown="2027-…"  the moment
//   data-over="…"            its words from then on
//   data-brief               "0:42" rather than "42 seconds left"
//   data-stale               the page has something else to show once the moment has come
//
// The feed brings the game's own countdown. A page that wants it elsewhere has data-countdown-here.

import { gettext, ngettext } from "./words.js";

const SECOND_MS = 1000;
const TICK_MS = 200;
const ASK_AGAIN_MS = 3000;
const UNITS = [
  [86400, (count) => ngettext("%(count)s day", "%(count)s days", count)],
  [3600, (count) => ngettext("%(count)s hour", "%(count)s hours", count)],
  [60, (count) => ngettext("%(count)s minute", "%(count)s minutes", count)],
  [1, (count) => ngettext("%(count)s second", "%(count)s seconds", count)],
];

const { clock: clockUrl, due: dueUrl } = document.getElementById("live").dataset;
const running = new WeakSet();

let clockError = 0; // The server's clock minus this device's.
let keepsTime = true; // Whether the server does its due work unasked.
let needsClock = true; // It is read only once there is something to count down to.
let askAgainAt = 0;
let lastAsked;

const serverNow = () => Date.now() + clockError;

async function readClock() {
  needsClock = false;
  const sent = Date.now();
  try {
    const answer = await (await fetch(clockUrl, { credentials: "omit" })).json();
    clockError = answer.now - (sent + Date.now()) / 2;
    keepsTime = answer.keepsTime;
  } catch {
    setTimeout(readClock, ASK_AGAIN_MS);
  }
}

// A moment may pass with nothing for the site to do, so each wait is twice as long as the last.
function askForDueWork(moment) {
  if (keepsTime || document.hidden || (moment === lastAsked && serverNow() < askAgainAt)) return;
  lastAsked = moment;
  askAgainAt = serverNow() + Math.max(serverNow() - moment, SECOND_MS);
  const { revision } = JSON.parse(document.getElementById("feed").dataset.state);
  fetch(`${dueUrl}?revision=${revision}`, { method: "POST" }).then(
    () => document.dispatchEvent(new Event("due-work-done")),
    () => (askAgainAt = serverNow() + ASK_AGAIN_MS),
  );
}

function inWords(seconds) {
  const first = UNITS.findIndex(([length]) => seconds >= length);
  const parts = UNITS.slice(first, first + 2).map(([length, say]) => {
    const count = Math.floor(seconds / length);
    seconds -= count * length;
    return count ? say(count) : "";
  });
  return parts.join(" ").trim();
}

function timeLeft(seconds, isBrief) {
  if (isBrief && seconds <= 600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  // Seconds tick only near the end: moving text is hard on some readers.
  const time = inWords(seconds > 600 ? seconds - (seconds % 60) : seconds);
  return isBrief ? time : gettext("%(time)s left", { time });
}

function countDown() {
  const passed = [];
  for (const element of document.querySelectorAll("[data-countdown]")) {
    if (needsClock) readClock();
    const { countdown, over, brief, stale } = element.dataset;
    const seconds = Math.ceil((Date.parse(countdown) - serverNow()) / SECOND_MS);
    const words = seconds > 0 ? timeLeft(seconds, brief !== undefined) : over;
    if (element.textContent !== words) element.textContent = words;
    if (seconds > 0) running.add(element);
    else if (running.delete(element) && stale !== undefined) document.dispatchEvent(new Event("stale"));
    if (seconds <= 0) passed.push(Date.parse(countdown));
  }
  if (passed.length) askForDueWork(Math.max(...passed));
}

function placeCountdown() {
  const original = document.getElementById("countdown");
  for (const place of document.querySelectorAll("[data-countdown-here]")) {
    place.innerHTML = original.innerHTML;
    original.hidden = true;
  }
  countDown();
}

document.addEventListener("htmx:afterSwap", placeCountdown);
document.addEventListener("htmx:afterSettle", placeCountdown);
// A phone may correct its own clock while it sleeps.
document.addEventListener("visibilitychange", () => (needsClock = needsClock || !document.hidden));
placeCountdown();
setInterval(countDown, TICK_MS);
