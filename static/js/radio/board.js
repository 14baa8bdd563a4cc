// The player's board. It already holds the fleet, so taps and results need no request.

import { describe, onCell, setData } from "../grid.js";
import { onState } from "../live.js";
import { onPreference, prefers } from "../preferences.js";
import { keepAwake, offerSwitches, signal, speak, speakNow } from "../sound-and-speech.js";
import { load, onSavedElsewhere, save } from "../storage.js";
import { announce, figure, fill, gettext, ngettext, ordinal } from "../words.js";
import { isShort, isTieForFirst, livesLeft, outAt, placeAfter } from "./fate.js";
import { news, showGame } from "./readout.js";

const byId = (id) => document.getElementById(id);
const { code, entry } = byId("private").dataset;
const marksKey = `marks:${code}:${entry}`;

const LOUD = { hit: gettext("HIT"), miss: gettext("MISS"), sunk: gettext("SUNK") };
const QUIET = { hit: gettext("hit"), miss: gettext("miss"), sunk: gettext("sunk") };
// In pixels. It keeps each cell at 24, the least that a finger can hit.
const SMALLEST_BOARD = 260;

let state;

// They are read afresh each time, because another tab may have changed them.
const savedMarks = () => new Set(load(marksKey, []));
const shipCells = () => [...document.querySelectorAll("[data-ship]")];
const hitOrMiss = (cell) => (cell.dataset.ship ? "hit" : "miss");

function isSunk(ship, struck) {
  return shipCells().every(({ dataset }) => dataset.ship !== ship || struck.has(dataset.cell));
}

// The number of the call that put this fleet out, or 0.
function myExit() {
  const cells = new Set(shipCells().map(({ dataset }) => dataset.cell));
  return outAt(state.game, cells, byId("status").dataset.sparingsMissed.split(" ").map(Number));
}

const hasWon = () => state.winner === Number(entry);

// The calls whose results are drawn: all of them, or for those who like to listen, the ones tapped.
function shownCalls() {
  if (!shipCells().length) return new Set();
  const marks = savedMarks();
  return new Set(state.game.calls.filter((cell) => !prefers("own-marks") || marks.has(cell)));
}

function lastResult() {
  const shown = shownCalls();
  const last = state.game.calls[state.game.calls.length - 1];
  if (!shown.has(last)) return { result: "", ship: "" };
  const { ship, shipName } = document.querySelector(`[data-cell="${last}"]`).dataset;
  if (!ship) return { result: "miss", ship: "" };
  return { result: isSunk(ship, shown) ? "sunk" : "hit", ship, shipName };
}

function paintCells(shown) {
  const { calls } = state.game;
  const marks = savedMarks();
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const name = cell.dataset.cell;
    const official = shown.has(name) && hitOrMiss(cell);
    const mark = !official && marks.has(name) && hitOrMiss(cell);
    setData(cell, "shot", official);
    setData(cell, "mark", mark);
    setData(cell, "latest", Boolean(official) && name === calls[calls.length - 1]);
    describe(cell, QUIET[official], mark && gettext("your mark: %(result)s, not called", { result: QUIET[mark] }));
  }
}

function paintShips(shown) {
  for (const line of document.querySelectorAll(".ships li")) {
    const sunk = isSunk(line.dataset.name, shown);
    line.classList.toggle("sunk", sunk);
    line.lastChild.textContent = sunk ? `, ${QUIET.sunk}` : "";
    document.querySelector(`[data-hull="${line.dataset.name}"]`).classList.toggle("sunk", sunk);
  }
}

function paintReadout() {
  const { result, shipName } = lastResult();
  const isUntapped = !result && shipCells().length > 0;
  byId("readout").hidden = !state.game.calls.length;
  byId("waiting").hidden = state.game.calls.length > 0 || ["finished", "closed"].includes(state.stage);
  byId("readout").dataset.result = result;
  byId("result").textContent = LOUD[result] ?? "";
  byId("result-ship").textContent = isUntapped ? gettext("Tap it on your board") : (shipName ?? "");
}

function paintLives(shown) {
  const count = livesLeft(state.game, shipCells().filter(({ dataset }) => shown.has(dataset.cell)).length);
  const words = isShort(state.game)
    ? ngettext("%(count)s life left", "%(count)s lives left", count)
    : ngettext("%(count)s cell left", "%(count)s cells left", count);
  byId("lives").textContent = shipCells().length && !myExit() ? words : "";
  byId("lives").classList.toggle("last", count === 1);
}

function paintFate() {
  // The server keeps it up to date where another game of the night decides it.
  if (!("live" in byId("fate").dataset)) workOutFate();
  byId("status").classList.toggle("is-over", !byId("won").hidden || !byId("out").hidden);
}

function workOutFate() {
  const { dataset } = byId("status");
  const isOut = myExit() > 0 && !("disqualified" in dataset);
  byId("won").hidden = !hasWon();
  byId("out").hidden = !isOut;
  if (!isOut) return;
  // Only a playoff has entrants other than its own fleets. It gives no place until its outcome.
  const hasPlace = !dataset.entrants || state.outcome;
  const places = { place: ordinal(placeAfter(state.game, myExit())), fleets: figure(Number(dataset.entrants ?? state.game.fleets)) };
  byId("place").textContent = hasPlace ? gettext("%(place)s of %(fleets)s", places) : "";
  byId("out-words").textContent = wordsOnGoingOut();
}

function wordsOnGoingOut() {
  if (!isTieForFirst(state.game, myExit())) return gettext("You’re out.");
  const hasPlayoff = "playoff" in byId("status").dataset && state.stage !== "closed";
  return hasPlayoff ? gettext("It’s a tie. Stand by for the playoff.") : gettext("It’s a tie for first place.");
}

// Notices push the board down. While its player is in the game, it shrinks to stay on the screen.
function fitBoard() {
  const grid = document.querySelector(".grid");
  const room = document.documentElement.clientHeight - grid.getBoundingClientRect().top - scrollY - 2;
  const isInPlay = !byId("status").classList.contains("is-over");
  grid.style.maxWidth = isInPlay && innerHeight > innerWidth ? `${Math.max(room, SMALLEST_BOARD)}px` : "";
}

function paint() {
  const shown = shownCalls();
  const behind = prefers("own-marks") ? state.game.calls.length - shown.size : 0;
  paintCells(shown);
  paintShips(shown);
  paintReadout();
  paintLives(shown);
  paintFate();
  byId("catch-up").hidden = !behind;
  byId("catch-up").textContent = gettext("Catch up (%(calls)s)", { calls: behind });
  byId("clear-marks").hidden = !savedMarks().size;
  byId("sunk").hidden = !myExit();
  byId("speak-fleet")?.toggleAttribute("hidden", !window.speechSynthesis);
  byId("publish")?.toggleAttribute("hidden", state.stage !== "closed" || myExit() > 0);
  fitBoard();
}

function setMarks(cells, words) {
  save(marksKey, [...new Set(cells)]);
  byId("tapped").textContent = words;
  paint();
}

// A screen reader gets the page's language. The phone's own voice speaks the session's.
function tellOfMove() {
  const { game } = state;
  const { result, ship, shipName } = game.undone ? {} : lastResult();
  const isJustOut = !game.undone && myExit() === game.calls.length;
  const written = [news(game), result && `${QUIET[result]} ${shipName ?? ""}.`, isJustOut && gettext("Your fleet is sunk.")];
  announce([...written, !game.undone && game.commentary].filter(Boolean).join(" "));

  const { phrases, language } = byId("status").dataset;
  const say = JSON.parse(phrases);
  const number = game.calls.length + Boolean(game.undone);
  const places = { number, spoken: game.spoken, coordinate: game.undone, ship: say[ship] };
  const spoken = [game.undone ? say.correction : say.call, say[result], isJustOut && say.out, hasWon() && say.won];
  speak(fill(spoken.filter(Boolean).join(" "), places), language);
  signal(result || "call");
}

onCell((cell) => {
  const name = cell.dataset.cell;
  const marks = savedMarks();
  if (!shipCells().length) {
    byId("tapped").textContent = gettext("Your fleet is still sealed.");
  } else if (marks.has(name)) {
    setMarks([...marks].filter((other) => other !== name), gettext("%(cell)s: mark removed", { cell: name }));
  } else {
    const places = { cell: name, result: LOUD[hitOrMiss(cell)] };
    const isCalled = state.game.calls.includes(name);
    setMarks([...marks, name], isCalled ? `${name}: ${places.result}` : gettext("%(cell)s: %(result)s (not called)", places));
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "clear-marks") setMarks([], gettext("Marks cleared."));
  if (target.id === "catch-up") setMarks([...savedMarks(), ...state.game.calls], gettext("You have every call."));
  if (target.id === "speak-fleet") speakNow(byId("fleet-words").textContent);
  if (target.hash === "#help") byId("help").open = true;
});

onPreference("own-marks", paint);
onSavedElsewhere(marksKey, paint);
window.addEventListener("resize", fitBoard);

onState((current, previous) => {
  state = current;
  showGame(state.game);
  paint();
  offerSwitches();
  keepAwake(state.stage === "playing");
  if (state.game.move !== previous.game.move) tellOfMove();
});
