// What every page has: the device's memory, remembered switches, local times, copy and print
// buttons, and the switch for notifications.

import { announce, gettext, readersLocale } from "./words.js";

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

// What the browser would not store, in a private mode or on a full phone. It lasts as long as the page.
const refused = new Map();
let notYetWorking = [];

export function load(key, otherwise) {
  try {
    return refused.get(key) ?? JSON.parse(localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function save(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    refused.delete(key);
  } catch {
    refused.set(key, value);
  }
}

// Calls `listener` when another tab saves under this key.
export function onSavedElsewhere(key, listener) {
  window.addEventListener("storage", (event) => event.key === key && listener());
}

// A remembered switch is <input type="checkbox" data-preference="name">. While one is on, <html>
// has the class "prefers-name".
export const prefers = (name) => load(`prefers:${name}`, false);

export function onPreference(name, listener) {
  document.addEventListener(`preference:${name}`, listener);
}

// These switches are on, but the browser will not let them work yet.
export function showAsOff(names) {
  const hasChanged = names.join() !== notYetWorking.join();
  notYetWorking = names;
  if (hasChanged) showPreferences();
}

function showPreferences() {
  for (const box of document.querySelectorAll("[data-preference]")) {
    box.checked = prefers(box.dataset.preference) && !notYetWorking.includes(box.dataset.preference);
    document.documentElement.classList.toggle(`prefers-${box.dataset.preference}`, box.checked);
  }
}

document.addEventListener("change", ({ target }) => {
  const name = target.dataset.preference;
  if (!name) return;
  save(`prefers:${name}`, target.checked);
  showPreferences();
  document.dispatchEvent(new Event(`preference:${name}`));
});

const TIME_FORMAT = new Intl.DateTimeFormat(readersLocale(), {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

function dress() {
  for (const time of document.querySelectorAll("time[datetime]:not([data-local])")) {
    time.textContent = TIME_FORMAT.format(new Date(time.dateTime));
    time.dataset.local = "";
  }
  showPreferences();
  document.querySelectorAll("[data-push]").forEach(showPushSwitch);
}

// data-push has the language in which the server notifies this device, or nothing if it does not.
function showPushSwitch(part) {
  const state = pushState(part.dataset.push);
  for (const each of part.querySelectorAll("[data-when]")) each.hidden = !each.dataset.when.split(" ").includes(state);
  if (state === "on" && part.dataset.push !== document.documentElement.lang) {
    part.dataset.push = document.documentElement.lang;
    import("./app.js").then((app) => app.turnOn(part)).catch(() => {});
  }
}

function pushState(isOn) {
  if (!window.isSecureContext) return "insecure";
  // Only iOS has `standalone` without push, until the site is on the home screen.
  if (!window.PushManager || !window.Notification) return navigator.standalone === false ? "uninstalled" : "unable";
  if (Notification.permission === "denied") return "blocked";
  return isOn && Notification.permission === "granted" ? "on" : "off";
}

async function switchPush(button) {
  const part = button.closest("[data-push]");
  const isWanted = button.value === "on";
  let failure = "";
  try {
    // iOS lets a page ask only inside the tap, so this comes before any other wait.
    if (!isWanted || (await Notification.requestPermission()) === "granted") {
      const app = await import("./app.js");
      await (isWanted ? app.turnOn(part) : app.turnOff(part));
      const language = isWanted ? document.documentElement.lang : "";
      for (const each of document.querySelectorAll("[data-push]")) each.dataset.push = language;
    }
  } catch (error) {
    failure = error.sentence ?? gettext("That did not work. Check your signal, and try again.");
  }
  part.querySelector("[role=alert]").textContent = failure;
  dress();
  part.querySelector("[data-when]:not([hidden]) :is(button, summary)")?.focus();
}

function guessTimeZone() {
  const select = document.querySelector("[data-guess-zone]");
  const zone = TIME_FORMAT.resolvedOptions().timeZone;
  if (select && [...select.options].some((option) => option.value === zone)) select.value = zone;
}

function copy(button) {
  const field = byId(button.dataset.copy);
  field.select();
  field.setSelectionRange(0, field.value.length);
  // The newer clipboard interface does not exist on plain http.
  const words = document.execCommand("copy") ? gettext("Copied") : gettext("Copy it by hand");
  button.firstChild.textContent = words;
  announce(words);
  setTimeout(() => (button.firstChild.textContent = gettext("Copy")), 2000);
}

// Polls try again by themselves. What a person asked for must not fail in silence.
function reportFailure({ detail: { requestConfig, xhr } }) {
  if (["poll", "load"].includes(requestConfig.elt.getAttribute("hx-trigger"))) return;
  byId("failure")?.remove();
  if ([200, 204, 422].includes(xhr.status)) return;
  const line = Object.assign(document.createElement("p"), { id: "failure", className: "notice error" });
  line.textContent =
    xhr.status === 403
      ? gettext("That was refused. Reload the page and try again.")
      : gettext("The server did not answer. Check whether it went through, and try again if not.");
  byId("messages").append(line);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  if (target.closest("[data-print]")) window.print();
});
document.addEventListener("submit", (event) => {
  if (!event.target.closest("[data-push]")) return;
  event.preventDefault();
  switchPush(event.target.querySelector("button"));
});
window.addEventListener("appinstalled", () => import("./app.js"));
document.addEventListener("keydown", ({ key }) => key === "Escape" && document.querySelector(".menu[open]")?.removeAttribute("open"));
document.addEventListener("htmx:afterSettle", dress);
for (const name of ["sendError", "timeout", "afterOnLoad"]) {
  document.addEventListener(`htmx:${name}`, reportFailure);
}

// Controls that need a script appear once all the page's scripts have run, so none is ever dead.
document.addEventListener("DOMContentLoaded", () => document.documentElement.classList.add("scripted"));
dress();
guessTimeZone();
