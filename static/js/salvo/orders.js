// Choosing shots. The text box holds the orders; the chart and the list only show and edit it.

import { onCell, setData } from "../grid.js";
import { all, byId } from "../site.js";
import { gettext } from "../words.js";
import { isZoomed, setNote, zoomIn } from "./chart.js";
import { isPencilling, pencilIn } from "./pencil.js";
import { keepDraft, progress, restoreDraft } from "./sending.js";

// Below this many pixels a finger cannot pick one cell, so the first tap zooms in.
const SMALLEST_TARGET = 20;

const form = () => byId("orders");
const cellNamed = (name) => document.querySelector(`.sea [data-cell="${name}"]`);

// The typed cells, or null for anything but a plain list: the server reads the other forms.
function chosen() {
  const words = form().elements.shots.value.toUpperCase().match(/[^\s,;]+/g) ?? [];
  return words.every((word) => /^[A-Z]\d+$/.test(word) && cellNamed(word)) ? words : null;
}

function choose(shots) {
  form().elements.shots.value = shots.join(" ");
  keepDraft();
}

function warningFor(name, place, shots) {
  const { ship, shot } = cellNamed(name).dataset;
  if (shots.indexOf(name) < place) return gettext("Named twice");
  if (place >= form().dataset.allowed) return gettext("One too many");
  return [ship && gettext("Your own ship"), shot && gettext("Already fired on")].filter(Boolean).join(". ");
}

function listItem(name, place, shots) {
  const item = byId("aimed-shot").content.firstElementChild.cloneNode(true);
  const [label, warning, earlier, remove] = item.children;
  item.dataset.place = place;
  label.textContent = name;
  warning.textContent = warningFor(name, place, shots);
  earlier.id = `earlier-${place}`;
  remove.id = `remove-${place}`;
  earlier.setAttribute("aria-label", gettext("Fire %(cell)s earlier", { cell: name }));
  remove.setAttribute("aria-label", gettext("Remove %(cell)s", { cell: name }));
  return item;
}

// Left alone unless it differs, since one of its buttons may have the focus.
function showList(shots) {
  const list = byId("aimed");
  if (list.dataset.shots === shots.join()) return;
  list.dataset.shots = shots.join();
  list.textContent = "";
  list.append(...shots.map(listItem));
}

function mark(cell, place) {
  setData(cell, "aim", place && String(place));
  setNote(cell, "aim", place && gettext("your shot %(number)s", { number: place }));
}

function say(words, isUrgent = true) {
  const status = byId("aim-status");
  status.className = isUrgent ? "caution" : "muted";
  if (status.textContent !== words) status.textContent = words;
}

function showOrders() {
  if (!form()) return;
  const shots = chosen() ?? [];
  showList(shots);
  all(".sea [data-aim]").forEach((cell) => mark(cell, 0));
  shots.forEach((name, place) => mark(cellNamed(name), place + 1));
  say(...statusOf(shots));
}

// The words beside the text box, and whether they are a warning.
function statusOf(shots) {
  const { allowed, saved } = form().dataset;
  if (progress()) return [progress()];
  if (!form().elements.shots.value.trim()) {
    if (!saved) return [gettext("Tap the chart, or type."), false];
    return [gettext("No shots chosen. %(saved)s still count until you save others.", { saved })];
  }
  if (saved && shots.join(", ") === saved) return [gettext("Saved. Tap a shot to take it back."), false];
  const count = shots.length ? gettext("%(count)s of %(allowed)s chosen.", { count: shots.length, allowed }) : "";
  const warned = shots.map((name, place) => [name, warningFor(name, place, shots)]).filter(([, words]) => words);
  return [[count, gettext("Not saved yet."), ...warned.map(([name, words]) => `${name}: ${words}.`)].join(" ").trim()];
}

onCell((cell, wasPointedAt) => {
  const name = cell.dataset.cell;
  if (!isZoomed() && cell.offsetWidth < SMALLEST_TARGET && wasPointedAt) {
    zoomIn(cell);
    if (form()) say(gettext("Zoomed in. Now tap a cell."));
    return;
  }
  if (isPencilling()) return pencilIn(cell);
  const shots = chosen();
  if (shots === null) choose([form().elements.shots.value.trim(), name]);
  else if (shots.includes(name)) choose(shots.filter((shot) => shot !== name));
  else if (shots.length < form().dataset.allowed) choose([...shots, name]);
  else say(gettext("All %(allowed)s are chosen. Tap one to take it back.", form().dataset));
});

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-step]")?.dataset.step;
  if (!step) return;
  const place = Number(target.closest("li").dataset.place);
  const shots = chosen();
  const [shot] = shots.splice(place, 1);
  if (step === "earlier") shots.splice(place - 1, 0, shot);
  choose(shots);
  // The pressed button has been replaced, so the focus needs somewhere to go.
  const item = byId("aimed").children[Math.max(0, place - 1)];
  const button = item?.children[step === "earlier" && place > 1 ? 2 : 3];
  (button ?? form().querySelector(".primary")).focus();
});

document.addEventListener("input", ({ target }) => target.name === "shots" && keepDraft());

// Orders that are saved in another tab move no revision.
document.addEventListener("visibilitychange", () => document.hidden || document.dispatchEvent(new Event("stale")));
document.addEventListener("htmx:afterSettle", showOrders);
document.addEventListener("draft", showOrders);
restoreDraft();
showOrders();
