// Every countdown, by the server's clock. An element says what it counts down to:
//
//   data-countdown="2027-…"  the moment
//   data-over="…"            its words from then on
//   data-brief               "0:42" rather than "42 seconds left"
//
// With data-until="2027-…", an element has something else to show after that moment.
// The feed brings the game's own countdown. A page that wants it elsewhere has data-countdown-here.

import { all, byId } from "./site.js";
import { gettext, readersLocale } from "./words.js";

const SECOND_MS = 1000;
const TICK_MS = 200;
const ASK_AGAIN_MS = 3000;
const UNITS = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 });

const live = byId("live");

let clockError = 0; // The server's clock minus this device's.
let keepsTime = true; // Whether the server does its due work unasked.
let needsClock = true; // It is read only once there is something to count down to.
let askAgainAt = 0;
let lastAsked;
let outdated = ""; // The moments of data-until that have passed.

const serverNow = () => Date.now() + clockError;

async function readClock() {
  needsClock = false;
  const sent = Date.now();
  try {
    const answer = await (await fetch(live.dataset.clock, { credentials: "omit" })).json();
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
  const { revision } = JSON.parse(byId("feed").dataset.state);
  fetch(`${live.dataset.due}?revision=${revision}`, { method: "POST" }).then(
    () => document.dispatchEvent(new Event("due-work-done")),
    () => (askAgainAt = serverNow() + ASK_AGAIN_MS),
  );
}

function inWords(seconds) {
  const first = UNITS.findIndex(([, length]) => seconds >= length);
  const parts = UNITS.slice(first, first + 2).map(([unit, length]) => {
    const count = Math.floor(seconds / length);
    seconds -= count * length;
    return count ? count.toLocaleString(readersLocale(), { style: "unit", unit, unitDisplay: "long" }) : "";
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
  if (needsClock && document.querySelector("[data-countdown], [data-until]")) readClock();
  const passed = [];
  for (const element of all("[data-countdown]")) {
    const { countdown, over, brief } = element.dataset;
    const seconds = Math.ceil((Date.parse(countdown) - serverNow()) / SECOND_MS);
    const words = seconds > 0 ? timeLeft(seconds, brief !== undefined) : over;
    if (element.textContent !== words) element.textContent = words;
    if (seconds <= 0) passed.push(Date.parse(countdown));
  }
  if (passed.length) askForDueWork(Math.max(...passed));
}

// The second's grace allows for an error in reading the server's clock.
function noticeOutdated() {
  const before = outdated;
  const moments = all("[data-until]").map(({ dataset }) => Date.parse(dataset.until));
  outdated = moments.filter((moment) => moment + SECOND_MS < serverNow()).join();
  if (outdated && outdated !== before) document.dispatchEvent(new Event("stale"));
}

function placeCountdown() {
  const original = byId("countdown");
  for (const place of all("[data-countdown-here]")) {
    place.innerHTML = original.innerHTML;
    original.hidden = true;
  }
  countDown();
}

if (live) {
  // It is in place by the time that other scripts measure the page, which is after htmx has settled.
  document.addEventListener("htmx:afterSwap", placeCountdown);
  // A phone may correct its own clock while it sleeps.
  document.addEventListener("visibilitychange", () => (needsClock = needsClock || !document.hidden));
  placeCountdown();
  setInterval(countDown, TICK_MS);
  setInterval(noticeOutdated, TICK_MS);
}
