// The player's board. It already holds the fleet, so taps and results need no request.

import { describe, onCell, setData } from "../grid.js";
import { onState } from "../live.js";
import { poll } from "../poll.js";
import { all, byId, load, onPreference, onSavedElsewhere, prefers, save } from "../site.js";
import { signal, speak, speakNow } from "../sound-and-speech.js";
import { announce, figure, fill, gettext, ngettext, ordinal } from "../words.js";

const { code, entry } = byId("private").dataset;
// Where players fire, a tap aims instead of marking: see gunnery.js.
const isFired = Boolean(byId("gunnery"));
const marksKey = `marks:${code}:${entry}`;

const LOUD = { hit: gettext("HIT"), miss: gettext("MISS"), sunk: gettext("SUNK") };
export const QUIET = { hit: gettext("hit"), miss: gettext("miss"), sunk: gettext("sunk") };
const FLEET_CELLS = 17;
// In pixels. It keeps each cell at 24, the least that a finger can hit.
const SMALLEST_BOARD = 260;
const AIM_LINE = 46;
const FLASH_MS = 1800;

let state;
let flashTimer;

// They are read afresh each time, because another tab may have changed them.
const savedMarks = () => new Set(isFired ? [] : load(marksKey, []));
const marksOwnBoard = () => prefers("own-marks") && !isFired;
const isOver = () => ["finished", "closed"].includes(state.stage);
const shipCells = () => all("[data-ship]");
export const lastCall = () => state.game.coordinate;
const isShort = () => state.game.lives < FLEET_CELLS;
const hitOrMiss = (cell) => (cell.dataset.ship ? "hit" : "miss");

function isSunk(ship, struck) {
  return shipCells().every(({ dataset }) => dataset.ship !== ship || struck.has(dataset.cell));
}

// The number of the call that put a fleet out, or 0. The server works out the same for its record.
// `missed` are the sparing calls that were made while the fleet was disqualified.
export function outAt(game, cells, missed) {
  let hits = 0;
  for (const [index, cell] of game.calls.entries()) {
    if (!cells.has(cell)) continue;
    hits += 1;
    const number = index + 1;
    const isSpared = game.spared.includes(number) && !missed.includes(number) && hits < FLEET_CELLS;
    if (hits >= game.lives && !isSpared) return number;
  }
  return 0;
}

// For a fleet that is still afloat. One that was spared has one life, whatever its hits.
export const livesLeft = (game, hits) => Math.max(game.lives - hits, 1);

export function myExit() {
  const cells = new Set(shipCells().map(({ dataset }) => dataset.cell));
  return outAt(state.game, cells, byId("status").dataset.sparingsMissed.split(" ").map(Number));
}

export const isDisqualified = () => "disqualified" in byId("status").dataset;
const hasWon = () => state.winner === Number(entry);

// The calls whose results are drawn: all of them, or for those who like to listen, the ones tapped.
function shownCalls() {
  if (!shipCells().length) return new Set();
  const marks = savedMarks();
  return new Set(state.game.calls.filter((cell) => !marksOwnBoard() || marks.has(cell)));
}

function lastResult() {
  const shown = shownCalls();
  if (!shown.has(lastCall())) return { result: "", ship: "" };
  const { ship, shipName } = document.querySelector(`[data-cell="${lastCall()}"]`).dataset;
  if (!ship) return { result: "miss", ship: "" };
  return { result: isSunk(ship, shown) ? "sunk" : "hit", ship, shipName };
}

function paintCells(shown) {
  const marks = savedMarks();
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const name = cell.dataset.cell;
    const official = shown.has(name) && hitOrMiss(cell);
    const mark = !official && marks.has(name) && hitOrMiss(cell);
    setData(cell, "shot", official);
    setData(cell, "mark", mark);
    setData(cell, "latest", Boolean(official) && name === lastCall());
    if (!isFired) describe(cell, QUIET[official], mark && gettext("your mark: %(result)s, not called", { result: QUIET[mark] }));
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
  byId("waiting").hidden = state.game.calls.length > 0 || isOver();
  byId("lead").dataset.result = result;
  byId("result").textContent = LOUD[result] ?? "";
  byId("result-ship").textContent = isUntapped ? gettext("Tap it on your board") : (shipName ?? "");
}

// Zero for a fleet that is out or still sealed.
function myLives() {
  const shown = shownCalls();
  const hits = shipCells().filter(({ dataset }) => shown.has(dataset.cell)).length;
  return shipCells().length && !myExit() ? livesLeft(state.game, hits) : 0;
}

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const livesInWords = (count) => ngettext("%(count)s life left", "%(count)s lives left", count);
const pips = (count) => Array.from({ length: state.game.lives }, (_, index) => make("i", { className: index < count ? "" : "lost" }));
const isLastLife = (count) => count === 1 && state.game.lives > 1;

function paintLives() {
  const count = myLives();
  const words = isShort() ? livesInWords(count) : ngettext("%(count)s cell left", "%(count)s cells left", count);
  byId("lives").textContent = count ? words : "";
  byId("pips").replaceChildren(...(count && isShort() ? pips(count) : []));
  byId("private").classList.toggle("on-last-life", isLastLife(count) && !isOver());
}

// One name among those who are left. Where players fire, a tap on a rival hunts them.
function tile([seed, name, lives]) {
  const isMe = seed === Number(document.querySelector("[data-seed]").textContent);
  const canHunt = isFired && !isMe && lives > 0;
  const face = canHunt ? make("button", { type: "button", id: `rival-${seed}` }) : make("span");
  if (canHunt) face.dataset.rival = seed;
  face.append(make("bdi", { textContent: name }));
  if (lives !== null) face.append(make("span", { className: "unseen", textContent: `, ${lives ? livesInWords(lives) : QUIET.sunk}` }));
  if (lives) face.appendChild(make("span", { className: "pips" })).append(...pips(lives));
  const item = make("li", { className: [isMe && "me", lives === 0 && "out", isLastLife(lives) && "last-life"].filter(Boolean).join(" ") });
  item.append(face);
  return item;
}

// `pinned` is a rival to show first, if the feed does not name them.
export function paintRivals(pinned) {
  const { rivals } = state.game;
  const shown = !pinned || rivals.some(([seed]) => seed === pinned[0]) ? rivals : [pinned, ...rivals.slice(0, -1)];
  const focused = byId("rivals").contains(document.activeElement) && document.activeElement.id;
  byId("rivals").replaceChildren(...shown.map(tile));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function paintFate() {
  // The server keeps it up to date where another game of the night decides it.
  if (!("live" in byId("fate").dataset)) workOutFate();
  const count = state.game.calls.length;
  const lasted = isDisqualified() ? 0 : myExit() || (hasWon() && count);
  byId("lasted").textContent = lasted ? ngettext("Lasted %(lasted)s of %(count)s call", "Lasted %(lasted)s of %(count)s calls", count, { lasted }) : "";
  byId("lead").classList.toggle("is-over", isOver());
  byId("lead").classList.toggle("is-out", !isOver() && !byId("out").hidden);
  byId("make-picture").hidden = byId("won").hidden && (byId("out").hidden || !byId("place").textContent);
}

function workOutFate() {
  const { dataset } = byId("status");
  const isOut = myExit() > 0 && !isDisqualified();
  byId("won").hidden = !hasWon();
  byId("out").hidden = !isOut;
  if (!isOut) return;
  // Only a playoff has entrants other than its own fleets. It gives no place until its outcome.
  const hasPlace = !dataset.entrants || state.outcome;
  // One more than the number of fleets that outlasted this one. `out` counts those that each call put out.
  const place = state.game.out.slice(myExit()).reduce((sum, count) => sum + count, state.game.afloat + 1);
  const places = { place: ordinal(place), fleets: figure(Number(dataset.entrants ?? state.game.fleets)) };
  byId("place").textContent = hasPlace ? gettext("%(place)s of %(fleets)s", places) : "";
  const tie = state.game.playoff ? gettext("It’s a tie. Stand by for the playoff.") : gettext("It’s a tie for first place.");
  byId("out-words").textContent = place === 1 && state.game.out[myExit() - 1] > 1 ? tie : gettext("You’re out.");
}

// Notices push the board down. While the game is on, it shrinks to stay on the screen,
// with the line under it that tells of the aim.
function fitBoard() {
  const grid = document.querySelector(".grid");
  const room = document.documentElement.clientHeight - grid.getBoundingClientRect().top - scrollY - 2 - (isFired ? AIM_LINE : 0);
  grid.style.maxWidth = !isOver() && innerHeight > innerWidth ? `${Math.max(room, SMALLEST_BOARD)}px` : "";
}

function paint() {
  const shown = shownCalls();
  const behind = marksOwnBoard() ? state.game.calls.length - shown.size : 0;
  paintCells(shown);
  paintShips(shown);
  paintReadout();
  paintLives();
  paintFate();
  byId("calls").textContent = state.game.calls.map((cell, index) => `${index + 1}:\u00a0${cell}`).join(", ") || gettext("None yet.");
  byId("catch-up").hidden = !behind;
  byId("catch-up").textContent = gettext("Catch up (%(calls)s)", { calls: behind });
  byId("clear-marks").hidden = !savedMarks().size;
  byId("sunk")?.toggleAttribute("hidden", !myExit() || isOver());
  byId("speak-fleet")?.toggleAttribute("hidden", !window.speechSynthesis);
  byId("publish")?.toggleAttribute("hidden", state.stage !== "closed" || myExit() > 0);
  fitBoard();
}

function setMarks(cells, words) {
  save(marksKey, [...new Set(cells)]);
  byId("tapped").textContent = words;
  paint();
}

// Big words over the board, for a moment. They only repeat what the page says, and take no taps.
export function flash(words, kind) {
  if (!byId("flash")) document.querySelector(".grid").appendChild(make("div", { id: "flash" })).setAttribute("aria-hidden", "true");
  // It keeps clear of the cell that was just called, whose row is its first letter.
  byId("flash").classList.toggle("low", lastCall() < "F");
  byId("flash").append(make("b", { className: kind, textContent: words }));
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => byId("flash")?.remove(), FLASH_MS);
}

// The greatest thing that the last call did to this player, and the words to flash for it.
function eventOf(result, shipName) {
  const count = state.game.calls.length;
  if (hasWon()) return ["won", ""];
  if (myExit() === count) return ["out", gettext("Your fleet is sunk.")];
  if (myExit() || !["hit", "sunk"].includes(result)) return [result ? "miss" : "call", ""];
  if (state.game.spared.includes(count)) return ["lastLife", gettext("Spared!")];
  if (isLastLife(myLives())) return ["lastLife", gettext("Last life!")];
  return [result, result === "sunk" ? `${shipName}: ${LOUD.sunk}` : LOUD.hit];
}

// A screen reader gets the page's language. The phone's own voice speaks the session's.
function tellOfMove() {
  const { game } = state;
  const { result, ship, shipName } = game.undone ? {} : lastResult();
  const isJustOut = !game.undone && myExit() === game.calls.length;
  const [event, words] = game.undone ? ["call", ""] : eventOf(result, shipName);
  const call = game.correction || gettext("Call %(number)s: %(spoken)s.", { number: game.calls.length, spoken: game.spoken });
  const written = [call, result && `${QUIET[result]} ${shipName ?? ""}.`, ["out", "lastLife"].includes(event) && words];
  announce([...written, !game.undone && game.commentary].filter(Boolean).join(" "));

  const { phrases, language } = byId("status").dataset;
  const say = JSON.parse(phrases);
  const number = game.calls.length + Boolean(game.undone);
  const places = { number, spoken: game.spoken, coordinate: game.undone, ship: say[ship] };
  const spoken = [game.undone ? say.correction : say.call, say[result], isJustOut && say.out, hasWon() && say.won];
  speak(fill(spoken.filter(Boolean).join(" "), places), language);
  signal(event);
  byId("flash")?.remove();
  if (words) flash(words, event);
}

function mark(cell) {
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
}

if (!isFired) onCell(mark);

// The whole list is a page that everybody shares, and is asked for only while it is open.
const askForEverybody = poll(byId("all-afloat"), { isOurs: (xhr) => xhr.responseText.includes('class="rivals"') });
byId("everybody").addEventListener("toggle", ({ target }) => target.open && askForEverybody(0));

document.addEventListener("click", ({ target }) => {
  if (target.id === "clear-marks") setMarks([], gettext("Marks cleared."));
  if (target.id === "catch-up") setMarks([...savedMarks(), ...state.game.calls], gettext("You have every call."));
  if (target.id === "speak-fleet") speakNow(byId("fleet-words").textContent);
  if (target.id === "sound-on") document.querySelector('[data-preference="sound"]').click();
  if (target.id === "make-picture") import("./picture.js").then(({ sharePicture }) => sharePicture(target));
  if (target.hash === "#help") byId("help").open = true;
});

onPreference("own-marks", paint);
onSavedElsewhere(marksKey, paint);
window.addEventListener("resize", fitBoard);

onState((current, previous) => {
  state = current;
  paint();
  if (!isFired) paintRivals();
  if (state.revision !== previous.revision && byId("everybody").open) askForEverybody(Math.random() * state.spread);
  if (state.game.move !== previous.game.move) tellOfMove();
});
