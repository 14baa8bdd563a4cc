// What Salvo's pages share: the countdown, zooming the ocean, and the choice of markup to paste.

import { load, save } from "./storage.js";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

// How far the server's clock is ahead of this device's, which may be set wrong.
let skew;
// Where the zoomed ocean is scrolled to, kept here since an update replaces the chart.
let zoomedTo = null;

function inWords(seconds) {
  const first = UNITS.findIndex(([, length]) => seconds >= length);
  const parts = UNITS.slice(first, first + 2).map(([unit, length]) => {
    const count = Math.floor(seconds / length);
    seconds -= count * length;
    return count ? `${count} ${unit}${count === 1 ? "" : "s"}` : "";
  });
  return parts.join(" ").trim();
}

function countDown() {
  for (const element of document.querySelectorAll("[data-countdown]")) {
    if (skew === undefined) skew = Date.parse(element.dataset.now) - Date.now();
    const seconds = Math.ceil((Date.parse(element.dataset.countdown) - Date.now() - skew) / 1000);
    // Seconds tick only near the end: moving text is hard on some readers.
    const shown = seconds > 600 ? seconds - (seconds % 60) : seconds;
    const words = seconds > 0 ? `${inWords(shown)} left` : "The deadline has passed";
    if (element.textContent !== words) element.textContent = words;
  }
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
  const button = document.querySelector("[data-zoom]");
  if (!button) return;
  const sea = document.querySelector(".sea");
  button.textContent = isZoomed() ? "Zoom out" : "Zoom in";
  sea.classList.toggle("zoomed", isZoomed());
  if (isZoomed()) [sea.scrollLeft, sea.scrollTop] = zoomedTo;
}

function showPasteStyle() {
  const style = load("paste-style", "bbcode");
  document.documentElement.dataset.paste = style;
  for (const choice of document.getElementsByName("paste-style")) choice.checked = choice.value === style;
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-zoom]")) return;
  if (isZoomed()) zoomOut();
  else zoomIn();
});
document.addEventListener(
  "scroll",
  ({ target }) => {
    if (target.classList?.contains("zoomed")) zoomedTo = [target.scrollLeft, target.scrollTop];
  },
  true,
);
document.addEventListener("change", ({ target }) => {
  if (target.name !== "paste-style") return;
  save("paste-style", target.value);
  showPasteStyle();
});
document.addEventListener("htmx:afterSettle", () => {
  countDown();
  showZoom();
});

showPasteStyle();
countDown();
setInterval(countDown, 1000);
