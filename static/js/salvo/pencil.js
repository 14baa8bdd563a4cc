// A player's private marks on the chart. They stay on this device, and all its tabs share them.

import { byId, load, onSavedElsewhere, save } from "../site.js";
import { announce, gettext } from "../words.js";
import { allCells, setNote } from "./chart.js";

const NEXT_MARK = { none: "ship", ship: "water" };

const key = `salvo-pencil-${byId("unsent").dataset.draft}`;
const wordsFor = (mark) => ({ ship: gettext("pencilled: maybe a ship"), water: gettext("pencilled: ruled out") })[mark];

// Every visit starts with the pencil put down, so that a tap chooses a shot.
let isPickedUp = false;

// While no orders can be given, a tap has nothing else to do.
export const isPencilling = () => isPickedUp || !byId("orders");

// The marks are read afresh for each change, so that it keeps those of other tabs.
export function pencilIn(cell) {
  const marks = { ...load(key, {}) };
  const name = cell.dataset.cell;
  marks[name] = NEXT_MARK[marks[name] ?? "none"];
  save(key, marks);
  show();
  announce(`${name}, ${wordsFor(marks[name]) ?? gettext("mark erased")}`);
}

function draw(cell, mark) {
  const drawn = cell.querySelector("[data-pencil]");
  if (drawn?.dataset.pencil === mark) return;
  drawn?.remove();
  if (mark) cell.appendChild(document.createElement("i")).dataset.pencil = mark;
  setNote(cell, "pencil", wordsFor(mark));
}

function show() {
  const button = byId("pencil");
  if (!button) return;
  button.setAttribute("aria-pressed", isPencilling());
  byId("pencil-help").hidden = !isPencilling();
  const marks = load(key, {});
  for (const cell of allCells()) draw(cell, marks[cell.dataset.cell]);
}

document.addEventListener("click", ({ target }) => {
  if (target.id === "pencil") isPickedUp = !isPencilling();
  else if (target.id === "erase" && confirm(gettext("Erase all your pencil marks?"))) save(key, {});
  else return;
  show();
});

document.addEventListener("keydown", ({ target, key: pressed, ctrlKey, metaKey, altKey }) => {
  if (pressed?.toLowerCase() === "p" && target.dataset.cell && !(ctrlKey || metaKey || altKey)) pencilIn(target);
});

onSavedElsewhere(key, show);
document.addEventListener("htmx:afterSettle", show);
show();
