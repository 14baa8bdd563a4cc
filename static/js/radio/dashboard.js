// The organizer's dashboard: the grid, the keys and the recommendation.

import { announce } from "../announce.js";
import { reloadDesk } from "../dashboard-updates.js";
import { onCell, setData } from "../grid.js";
import { backOff, onOwn } from "../poll.js";
import { keepAwake, offerSwitches, speak } from "../signals.js";
import { paintCalls } from "./readout.js";

const TYPING_PAUSE_MS = 250;

const byId = (id) => document.getElementById(id);
const position = () => byId("position").dataset;
const box = byId("coordinate"); // A closed session has none.

let { move, revision } = position();
let searchTimer;

function paint() {
  const advice = document.querySelector(".advice");
  const isStale = advice?.dataset.move !== move;
  const heat = isStale ? "" : advice.dataset.heat;
  const chosen = document.querySelector('#ready [name="coordinate"]')?.value;
  advice?.classList.toggle("stale", isStale);
  paintCalls(position().called.split(" ").filter(Boolean));
  document.querySelectorAll("[data-cell]").forEach((cell, index) => {
    setData(cell, "heat", heat[index] !== "0" && heat[index]);
    cell.classList.toggle("chosen", cell.dataset.cell === chosen);
  });
}

function askForAdvice() {
  htmx.trigger(byId("advice"), "refresh");
}

function afterUpdate() {
  if (position().move !== move) {
    announce(byId("words").textContent);
    speak(byId("words").textContent);
  }
  const hasMoved = position().revision !== revision;
  ({ move, revision } = position());
  if (hasMoved && box) askForAdvice();
  paint();
}

function dropPreview() {
  byId("ready").replaceChildren();
  paint();
}

function backToBox() {
  box.value = "";
  box.focus({ preventScroll: true });
}

function takeAdvice() {
  document.querySelector(".advice:not(.stale) button")?.click();
}

const SHORTCUTS = {
  "+": takeAdvice,
  "*": () => byId("draw").click(),
  "<": () => byId("undo").click(),
  "/": () => byId("id_seed").focus(),
};

function onKey(event) {
  const isPending = Boolean(event.target.closest(".pending"));
  const shortcut = event.target === box && !box.value && SHORTCUTS[event.key];
  if (event.repeat && (shortcut || (isPending && event.key === "Enter"))) {
    event.preventDefault(); // A key that is held down makes one call at most.
  } else if (shortcut) {
    event.preventDefault();
    shortcut();
  } else if (event.key === "Escape") {
    dropPreview();
    backToBox();
  } else if (isPending && /^(\w|Backspace)$/.test(event.key)) {
    box.focus(); // Typing on corrects the coordinate.
  }
}

function setUpCalling() {
  let failures = 0;
  onOwn(byId("advice"), "afterRequest", ({ xhr }) => {
    failures = xhr.status === 200 ? 0 : failures + 1;
    if (failures) setTimeout(askForAdvice, backOff(failures));
  });
  onCell((cell) => {
    box.value = cell.dataset.cell;
    htmx.trigger(box.form, "submit");
  });
  box.addEventListener("input", dropPreview);
  document.addEventListener("keydown", onKey);
  document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig, target, xhr } }) => {
    if (requestConfig.verb !== "post" || xhr.status !== 200) return;
    if (target.id === "finding") byId("verify").reset();
    else if (requestConfig.elt.id !== "recommended") backToBox();
  });
  askForAdvice();
}

function showFleets(page) {
  byId("fleet-page").value = page;
  reloadDesk();
}

byId("find-fleet").addEventListener("submit", (event) => event.preventDefault());
byId("q").addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => showFleets(1), TYPING_PAUSE_MS);
});
byId("fleets").addEventListener("click", (event) => {
  if (!event.target.dataset.page) return;
  event.preventDefault();
  showFleets(event.target.dataset.page);
});

document.addEventListener("htmx:afterSettle", afterUpdate);
if (box) setUpCalling();
offerSwitches();
keepAwake(Boolean(box));
paint();
