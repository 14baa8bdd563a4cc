// The player's board. It already holds the fleet, so taps and results need no request.

import { announce } from "../announce.js";
import { describe, onCell, setData } from "../grid.js";
import { onState } from "../live.js";
import { onPreference, prefers } from "../preferences.js";
import { keepAwake, offerSwitches, signal, speak } from "../signals.js";
import { load, save } from "../storage.js";
import { news, showGame } from "./readout.js";

const byId = (id) => document.getElementById(id);
const { code, entry } = byId("private").dataset;
const marksKey = `marks:${code}:${entry}`;

let marks = new Set(load(marksKey, []));
let state;

const shipCells = () => [...document.querySelectorAll("[data-ship]")];
const hitOrMiss = (cell) => (cell.dataset.ship ? "hit" : "miss");

function isSunk(ship, struck) {
  return shipCells().every(({ dataset }) => dataset.ship !== ship || struck.has(dataset.cell));
}

function isEliminated() {
  const cells = shipCells();
  return cells.length > 0 && cells.every((cell) => state.game.calls.includes(cell.dataset.cell));
}

// The calls whose results are drawn: all of them, or for those who like to listen, the ones tapped.
function shownCalls() {
  if (!shipCells().length) return new Set();
  return new Set(state.game.calls.filter((cell) => !prefers("own-marks") || marks.has(cell)));
}

function lastResult() {
  const shown = shownCalls();
  const last = state.game.calls[state.game.calls.length - 1];
  if (!shown.has(last)) return { result: "", ship: "" };
  const { ship } = document.querySelector(`[data-cell="${last}"]`).dataset;
  if (!ship) return { result: "miss", ship: "" };
  return { result: isSunk(ship, shown) ? "sunk" : "hit", ship };
}

function paintCells(shown) {
  const { calls } = state.game;
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const name = cell.dataset.cell;
    const official = shown.has(name) && hitOrMiss(cell);
    const mark = !official && marks.has(name) && hitOrMiss(cell);
    setData(cell, "shot", official);
    setData(cell, "mark", mark);
    setData(cell, "latest", Boolean(official) && name === calls[calls.length - 1]);
    describe(cell, official, mark && `your mark: ${mark}, not called`);
  }
}

function paintShips(shown) {
  for (const line of document.querySelectorAll(".ships li")) {
    const sunk = isSunk(line.dataset.name, shown);
    line.classList.toggle("sunk", sunk);
    line.lastChild.textContent = sunk ? ", sunk" : "";
    document.querySelector(`[data-hull="${line.dataset.name}"]`).classList.toggle("sunk", sunk);
  }
}

function paintReadout() {
  const { result, ship } = lastResult();
  const isUntapped = !result && shipCells().length > 0;
  byId("readout").hidden = !state.game.calls.length;
  byId("waiting").hidden = state.game.calls.length > 0 || ["finished", "closed"].includes(state.stage);
  byId("readout").dataset.result = result;
  byId("result").textContent = result.toUpperCase();
  byId("result-ship").textContent = isUntapped ? "Tap it on your board" : ship;
}

function paint() {
  const shown = shownCalls();
  const behind = prefers("own-marks") ? state.game.calls.length - shown.size : 0;
  paintCells(shown);
  paintShips(shown);
  paintReadout();
  byId("catch-up").hidden = !behind;
  byId("catch-up").textContent = `Catch up (${behind})`;
  byId("clear-marks").hidden = !marks.size;
  byId("sunk").hidden = !isEliminated();
  byId("won").hidden = state.winner !== Number(entry);
  byId("publish")?.toggleAttribute("hidden", state.stage !== "closed" || isEliminated());
}

function setMarks(cells, words) {
  marks = new Set(cells);
  save(marksKey, [...marks]);
  byId("tapped").textContent = words;
  paint();
}

function tellOfMove() {
  const { result, ship } = state.game.undone ? {} : lastResult();
  const fate = isEliminated() ? "Your fleet is sunk." : "";
  const words = [news(state.game), result && `${result} ${ship}.`, fate].filter(Boolean).join(" ");
  announce(words);
  speak(words);
  signal(result || "call");
}

onCell((cell) => {
  const name = cell.dataset.cell;
  if (!shipCells().length) {
    byId("tapped").textContent = "Your fleet is still sealed.";
  } else if (marks.has(name)) {
    setMarks([...marks].filter((other) => other !== name), `${name}: mark removed`);
  } else {
    const note = state.game.calls.includes(name) ? "" : " (not called)";
    setMarks([...marks, name], `${name}: ${hitOrMiss(cell).toUpperCase()}${note}`);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "clear-marks") setMarks([], "Marks cleared.");
  if (target.id === "catch-up") setMarks([...marks, ...state.game.calls], "You have every call.");
  if (target.hash === "#help") byId("help").open = true;
});

onPreference("own-marks", paint);

onState((current, previous) => {
  state = current;
  showGame(state.game);
  paint();
  offerSwitches();
  keepAwake(state.stage === "playing");
  if (state.game.move !== previous.game.move) tellOfMove();
});
