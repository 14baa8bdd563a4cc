// Zooming in on the ocean, which then scrolls within its frame.

import { gettext } from "../words.js";

// Cells of this many pixels gain nothing from it.
const ROOMY = 34;

// Where the zoomed ocean is scrolled to, kept here since an update replaces the chart.
let zoomedTo = null;

export function isZoomed() {
  return zoomedTo !== null;
}

// Zooms in with this cell in the middle, or without one, on the middle of the ocean.
export function zoomIn(cell) {
  zoomedTo = [0, 0];
  show();
  const sea = document.querySelector(".sea");
  const frame = sea.getBoundingClientRect();
  const target = (cell ?? sea.firstElementChild).getBoundingClientRect();
  sea.scrollLeft = target.left + target.width / 2 - (frame.left + frame.width / 2);
  sea.scrollTop = target.top + target.height / 2 - (frame.top + frame.height / 2);
}

function zoomOut() {
  zoomedTo = null;
  show();
}

function show() {
  const button = document.querySelector("[data-zoom]");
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

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-zoom]")) return;
  if (isZoomed()) zoomOut();
  else zoomIn();
});
document.addEventListener("scroll", noteScroll, true);
document.addEventListener("htmx:afterSettle", show);
window.addEventListener("resize", () => isZoomed() || show());
show();
