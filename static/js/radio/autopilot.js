// Calls that the host does not type: one every so many seconds, or one for a clicker's "next" key.
//
// Two dashboards cannot double the pace. Each starts its countdown again at any call, whoever made
// it, and each request names the move that it follows, so that the server takes only the first.

import { onOwn } from "../poll.js";
import { load, save } from "../storage.js";
import { gettext } from "../words.js";
import { byId, hasCommandKey, isTextField, onUpdate, position } from "./position.js";

const TICK_MS = 200;
const LONGEST_WAIT_FOR_SPEECH_MS = 15000;
const NEXT_KEYS = ["PageDown", "ArrowRight"];

const form = byId("autopilot");
const button = byId("autopilot-switch");
const pace = byId("pace");
const countdown = byId("countdown");

let isRunning = false;
let seconds; // The last valid value of the pace field.
let dueAt;
let callTimer;
let tickTimer;

function start() {
  if (!pace.reportValidity()) return;
  if (position().halt) return tell(gettext("Autopilot cannot start while no call can be made."));
  isRunning = true;
  tell("");
  showSwitch();
  countDown();
}

function pause(reason = gettext("Autopilot is paused.")) {
  if (!isRunning) return;
  isRunning = false;
  clearTimeout(callTimer);
  clearInterval(tickTimer);
  tell(reason);
  showSwitch();
}

function tell(words) {
  byId("autopilot-news").textContent = words;
}

function showSwitch() {
  button.textContent = isRunning ? gettext("Pause autopilot") : gettext("Start autopilot");
  form.classList.toggle("running", isRunning);
  countdown.hidden = !isRunning;
}

function countDown() {
  clearTimeout(callTimer);
  clearInterval(tickTimer);
  dueAt = performance.now() + seconds * 1000;
  callTimer = setTimeout(callWhenQuiet, seconds * 1000);
  tickTimer = setInterval(showCountdown, TICK_MS);
  showCountdown();
}

function showCountdown() {
  const left = Math.max(0, dueAt - performance.now()) / 1000;
  countdown.querySelector("b").textContent = gettext("Next call in %(seconds)s s", { seconds: Math.ceil(left) });
  countdown.querySelector("progress").value = 1 - left / seconds;
}

// The next call would cut the browser's voice off in the middle of this one's commentary.
function callWhenQuiet() {
  const isSpeaking = window.speechSynthesis?.speaking && performance.now() - dueAt < LONGEST_WAIT_FOR_SPEECH_MS;
  if (isSpeaking) callTimer = setTimeout(callWhenQuiet, TICK_MS);
  else makeCall();
}

function makeCall() {
  htmx.trigger(form, "next-call");
}

function followGame(now, before) {
  if (now.halt === "outcome") pause(gettext("Autopilot is paused, because the game is over."));
  else if (now.halt) pause(gettext("Autopilot is paused, because calls are stopped."));
  else if (now.undos !== before.undos || byId("undoing")) pause(gettext("Autopilot is paused for an undo."));
  else if (isRunning && now.move !== before.move) countDown();
  else if (!isRunning && before.halt) tell("");
}

function onKey(event) {
  const { key, target } = event;
  const isTyping = isTextField(target) && target !== pace && target.matches("input") && target.value !== "";
  if (key === " " && isRunning && target !== button && !isTyping) {
    event.preventDefault();
    event.stopPropagation();
    pause();
    button.focus(); // Letting go of the key must not press whichever button had the focus.
    return;
  }
  const needsArrows = key === "ArrowRight" && (isTyping || target === pace || target.closest(".grid"));
  if (byId("clicker").checked && NEXT_KEYS.includes(key) && !needsArrows && !hasCommandKey(event)) {
    event.preventDefault();
    if (!event.repeat) makeCall();
  }
}

function readPace() {
  if (!pace.checkValidity()) return;
  seconds = Number(pace.value);
  save("autopilot:seconds", seconds);
  if (isRunning) countDown();
}

function setUp() {
  pace.value = load("autopilot:seconds", pace.value);
  readPace();
  pace.addEventListener("change", readPace);
  button.addEventListener("click", () => {
    readPace();
    if (isRunning) pause();
    else start();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  onOwn(form, "configRequest", ({ parameters }) => {
    parameters.move = position().move;
    parameters[byId("autopilot-source")?.value ?? "draw"] = "1";
  });
  onOwn(form, "afterRequest", ({ xhr }) => {
    const isOurs = xhr.status === 200 && xhr.getResponseHeader("X-Revision");
    if (!isOurs) pause(gettext("Autopilot is paused, because the last call did not go through."));
  });
  document.addEventListener("keydown", onKey, { capture: true });
  window.addEventListener("pagehide", () => pause());
  onUpdate(followGame);
}

if (form) setUp();
