// Choosing shots. The text box holds the orders; the chart and the list only show and edit it.

import { describe, onCell, setData } from "../grid.js";
import { isZoomed, zoomIn } from "./zoom.js";

// Below this many pixels a finger cannot pick one cell, so the first tap zooms in.
const SMALLEST_TARGET = 20;

let usingKeys = false;

const form = () => document.getElementById("orders");
const cellNamed = (name) => document.querySelector(`.sea [data-cell="${name}"]`);

// The typed cells, or null for anything but a plain list: the server reads the other forms.
function chosen() {
  const words = form().elements.shots.value.toUpperCase().match(/[^\s,;]+/g) ?? [];
  return words.every((word) => /^[A-Z]\d+$/.test(word) && cellNamed(word)) ? words : null;
}

function choose(shots) {
  form().elements.shots.value = shots.join(" ");
  showOrders();
}

function warningFor(name, place, shots) {
  const { ship, shot } = cellNamed(name).dataset;
  if (shots.indexOf(name) < place) return "Named twice";
  if (place >= form().dataset.allowed) return "One too many";
  return [ship && "Your own ship", shot && "Already fired on"].filter(Boolean).join(". ");
}

function listItem(name, place, shots) {
  const item = document.getElementById("aimed-shot").content.firstElementChild.cloneNode(true);
  const [label, warning, earlier, remove] = item.children;
  item.dataset.place = place;
  label.textContent = name;
  warning.textContent = warningFor(name, place, shots);
  earlier.id = `earlier-${place}`;
  remove.id = `remove-${place}`;
  earlier.setAttribute("aria-label", `Fire ${name} earlier`);
  remove.setAttribute("aria-label", `Remove ${name}`);
  return item;
}

// Left alone unless it differs, since one of its buttons may have the focus.
function showList(shots) {
  const list = document.getElementById("aimed");
  if (list.dataset.shots === shots.join()) return;
  list.dataset.shots = shots.join();
  list.textContent = "";
  list.append(...shots.map(listItem));
}

function mark(cell, place) {
  const { shot, latest } = cell.dataset;
  setData(cell, "aim", place && String(place));
  describe(cell, shot, latest !== undefined && "latest", place && `your shot ${place}`);
}

function say(words, isUrgent = true) {
  const status = document.getElementById("aim-status");
  status.className = isUrgent ? "caution" : "muted";
  if (status.textContent !== words) status.textContent = words;
}

export function showOrders() {
  if (!form()) return;
  const shots = chosen() ?? [];
  showList(shots);
  document.querySelectorAll(".sea [data-aim]").forEach((cell) => mark(cell, 0));
  shots.forEach((name, place) => mark(cellNamed(name), place + 1));

  const { allowed, saved } = form().dataset;
  const count = shots.length ? `${shots.length} of ${allowed} chosen. ` : "";
  const warned = shots.map((name, place) => [name, warningFor(name, place, shots)]).filter(([, words]) => words);
  const warnings = warned.map(([name, words]) => ` ${name}: ${words.toLowerCase()}.`).join("");
  const isUnsaved = form().elements.shots.value.trim() && shots.join(", ") !== (saved || null);
  const hint = saved ? "Saved. Tap a shot to take it back." : "Tap the chart, or type.";
  say(isUnsaved ? `${count}Not saved yet.${warnings}` : hint, isUnsaved);
}

onCell((cell) => {
  const name = cell.dataset.cell;
  if (!isZoomed() && cell.offsetWidth < SMALLEST_TARGET && !usingKeys) {
    zoomIn(cell);
    say("Zoomed in. Now tap a cell.");
    return;
  }
  const shots = chosen();
  if (shots === null) choose([form().elements.shots.value.trim(), name]);
  else if (shots.includes(name)) choose(shots.filter((shot) => shot !== name));
  else if (shots.length < form().dataset.allowed) choose([...shots, name]);
  else say(`All ${form().dataset.allowed} are chosen. Tap one to take it back.`);
});

document.addEventListener("keydown", () => (usingKeys = true), true);
document.addEventListener("pointerdown", () => (usingKeys = false), true);

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-step]")?.dataset.step;
  if (!step) return;
  const place = Number(target.closest("li").dataset.place);
  const shots = chosen();
  const [shot] = shots.splice(place, 1);
  if (step === "earlier") shots.splice(place - 1, 0, shot);
  choose(shots);
  // The pressed button has been replaced, so the focus needs somewhere to go.
  const item = document.getElementById("aimed").children[Math.max(0, place - 1)];
  const button = item?.children[step === "earlier" && place > 1 ? 2 : 3];
  (button ?? form().querySelector(".primary")).focus();
});

document.addEventListener("input", ({ target }) => target.name === "shots" && showOrders());
