// Ways to look at the ocean: zoomed in, with one round picked out, or shaded where no ship can lie.

import { all, byId, onPreference, prefers } from "../site.js";
import { announce, gettext } from "../words.js";

// Cells of this many pixels gain nothing from it.
const ROOMY = 34;

// Where the zoomed ocean is scrolled to, kept here since an update replaces the chart.
let zoomedTo = null;
// For each cell, what the server says of it to a screen reader, and then what scripts have added.
const notes = new WeakMap();

export const allCells = () => all(".sea [data-cell]");

// Adds words to a cell's description. They replace earlier ones on that subject.
export function setNote(cell, subject, words) {
  notes.set(cell, { server: cell.firstChild.textContent, ...notes.get(cell), [subject]: words });
  cell.firstChild.textContent = Object.values(notes.get(cell)).filter(Boolean).join(", ");
}

export function isZoomed() {
  return zoomedTo !== null;
}

// Zooms in with this cell in the middle, or without one, on the middle of the ocean.
export function zoomIn(cell) {
  zoomedTo = [0, 0];
  showZoom();
  const sea = document.querySelector(".sea");
  const frame = sea.getBoundingClientRect();
  const target = (cell ?? sea.firstElementChild).getBoundingClientRect();
  sea.scrollLeft = target.left + target.width / 2 - (frame.left + frame.width / 2);
  sea.scrollTop = target.top + target.height / 2 - (frame.top + frame.height / 2);
}

function zoomOut() {
  zoomedTo = null;
  showZoom();
}

function showZoom() {
  const button = byId("zoom");
  if (!button) return;
  const sea = document.querySelector(".sea");
  sea.classList.toggle("zoomed", isZoomed());
  button.textContent = isZoomed() ? gettext("Zoom out") : gettext("Zoom in");
  button.hidden = !isZoomed() && sea.querySelector("[data-cell]").offsetWidth >= ROOMY;
  if (isZoomed()) [sea.scrollLeft, sea.scrollTop] = zoomedTo;
}

function noteScroll({ target }) {
  if (target.classList?.contains("zoomed")) zoomedTo = [target.scrollLeft, target.scrollTop];
}

// Gives the class and the words to the cells that `source` lists, and takes them from all others.
function markCells(className, source, words) {
  const names = new Set(source?.dataset.cells?.split(" "));
  for (const cell of allCells()) {
    if (cell.classList.contains(className) === names.has(cell.dataset.cell)) continue;
    setNote(cell, className, cell.classList.toggle(className) && words);
  }
}

function show() {
  const round = document.querySelector(".round-filter")?.selectedOptions[0];
  showZoom();
  markCells("no-room", prefers("shade") ? byId("shade") : null, gettext("no room for a ship afloat"));
  markCells("picked-out", round, gettext("in the chosen round"));
  document.querySelector(".sea")?.classList.toggle("filtered", Boolean(round?.value));
}

document.addEventListener("click", ({ target }) => target.id === "zoom" && (isZoomed() ? zoomOut() : zoomIn()));

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".round-filter")) return;
  show();
  const picked = all(".sea .picked-out");
  if (picked.length) announce(picked.map((cell) => notes.get(cell).server).join(". "));
});

onPreference("shade", show);
document.addEventListener("scroll", noteScroll, true);
document.addEventListener("htmx:afterSettle", show);
window.addEventListener("resize", () => isZoomed() || showZoom());
show();
