// A board in a game in which players fire: the aim, the score, and the hunt for a rival.

import { describe, onCell, setData } from "../grid.js";
import { onState } from "../live.js";
import { deliver, poll } from "../poll.js";
import { byId, load, save } from "../site.js";
import { signal } from "../sound-and-speech.js";
import { figure, gettext, ngettext } from "../words.js";
import { flash, isDisqualified, lastCall, myExit, paintRivals, QUIET } from "./board.js";

const ANSWER_WITHIN_MS = 4000;
const SIGNED_OUT = { error: gettext("That was refused. Reload the page and try again.") };
const KNOWS_HOW = "knows-how-to-fire";

let state;
let form; // The server's latest copy, which is read once.
let held = { cell: "", order: 0 }; // The aim that the server is known to hold.
let wanted; // The latest tap, until the server has answered it.
let refusal; // { words, ownShip }. `ownShip` is a cell that the player may yet confirm.
let points = {}; // By cell, for the calls that this player was credited with.
let hunted; // A rival's Fleet Seed.

const mayAim = () => ["playing", "paused"].includes(state.stage) && !isDisqualified();
const huntedRival = () => document.querySelector(`[data-hunted="${hunted}"]`)?.dataset;

// Aiming

// Each tap has a higher order than the last, so the server can tell a late copy from a newer aim.
async function aimAt(cell, isConfirmed) {
  const aim = { cell, order: Math.max(held.order + 1, (wanted?.order ?? 0) + 1, Date.now()) };
  [wanted, refusal] = [aim, undefined];
  save(KNOWS_HOW, true);
  paint();
  const answer = await deliver(form.action, {
    method: "POST",
    body: new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...aim, own_ship: isConfirmed ? "1" : "" }),
    headers: { "HX-Request": "true" },
    patience: ANSWER_WITHIN_MS,
    isWanted: () => aim === wanted,
    failed() {
      aim.hasFailed = true;
      paint();
    },
    // A device that has lost its seat or its cookies would gain nothing by sending again.
    read: (response) => (response.status === 403 || response.headers.has("HX-Redirect") ? SIGNED_OUT : response.json()),
  });
  if (answer?.order > held.order) held = { cell: answer.cell, order: answer.order };
  if (aim === wanted) [wanted, refusal] = [undefined, answer.error && { words: answer.error, ownShip: answer.own_ship && cell }];
  paint();
}

onCell(({ dataset: { cell, ship } }) => {
  if (!mayAim()) {
    if (state.stage === "registration" && !byId("flash")) flash(gettext("Wait for the start."), "shot");
  } else if (state.game.calls.includes(cell)) {
    refusal = { words: gettext("%(cell)s has been called. Pick another.", { cell }) };
  } else if (cell === (wanted ?? held).cell) {
    refusal = undefined;
  } else if (ship && !myExit()) {
    refusal = { words: gettext("%(cell)s is your own ship!", { cell }), ownShip: cell };
  } else {
    aimAt(cell, Boolean(ship));
  }
  paint();
});

const isMyShot = () => lastCall() in points && !state.game.undone;
const isGunner = () => state.game.fire.gunner === Number(byId("private").dataset.entry);
const whoseShot = () => (isGunner() ? gettext("Your shot!") : gettext("Shared shot!"));
const pointsWon = () => `+${figure(points[lastCall()])}`;
const fleetsHit = (count) => ngettext("%(count)s fleet hit", "%(count)s fleets hit", count);

// A call that missed this fleet may have hit others, and a big MISS would belie the player's own shot.
function paintResult() {
  const { hit } = state.game.fire;
  const wasOutAlready = myExit() > 0 && myExit() < hit.length;
  const hasMissedMe = wasOutAlready || byId("lead").dataset.result === "miss";
  byId("lead").classList.toggle("my-shot", hasMissedMe && isMyShot() && mayAim());
  if (!hasMissedMe) return;
  if (isMyShot()) byId("result").textContent = pointsWon();
  else if (wasOutAlready) byId("result").textContent = "";
  byId("result-ship").textContent = fleetsHit(hit[hit.length - 1]);
}

function aimLine() {
  if (refusal) return ["refused", refusal.words];
  if (wanted?.hasFailed) return ["sending", gettext("Not saved yet. Trying again…")];
  if (wanted) return ["sending", gettext("Saving…")];
  if (held.cell) return ["saved", gettext("Aim saved: %(cell)s", held)];
  if (isMyShot()) return ["shot", [whoseShot(), pointsWon(), "·", gettext("Aim again")].join(" ")];
  return ["none", myExit() ? gettext("You can still fire. Pick a cell!") : gettext("No aim yet. Pick a cell!")];
}

function paintAim() {
  const [kind, words] = aimLine();
  form.hidden = !mayAim();
  byId("aim-line").dataset.state = kind;
  if (byId("aim-words").textContent !== words) byId("aim-words").textContent = words;
  byId("aim-anyway").hidden = !refusal?.ownShip;
  byId("drop-aim").hidden = kind !== "saved";
  byId("how-to-fire").hidden = load(KNOWS_HOW, false) || held.order > 0 || !(mayAim() || state.stage === "registration");
}

// The score

// The feed gives the last call's points with the set of players who got them, one bit for each.
// Each hexadecimal digit holds four players, counted from the right.
function noteLastCall() {
  if (!form.dataset.column) return;
  const column = Number(form.dataset.column);
  const hasMe = ([, players]) => (parseInt(players[players.length - 1 - (column >> 2)], 16) >> column % 4) & 1;
  const share = state.game.fire.credited.find(hasMe);
  if (share) points[lastCall()] = share[0];
}

function paintScore() {
  const { calls, fire } = state.game;
  const score = calls.reduce((sum, cell) => sum + (points[cell] ?? 0), 0);
  for (const element of document.querySelectorAll("[data-score]")) element.textContent = figure(score);
  byId("best-score").textContent = fire.topScore ? gettext("The best score is %(score)s.", { score: figure(fire.topScore) }) : "";
  byId("top-gunner").hidden = !state.outcome || isDisqualified() || score !== fire.topScore;
}

// The hunt. A rival's hits are a page that everybody shares.

let askedAbout; // A request that was planned before the hunt ended still needs an address.
const askForRival = poll(byId("hunt"), {
  prepare: (request) => (request.path += `${askedAbout}/?part=board`),
  isOurs: (xhr) => xhr.responseText.includes("data-hunted"),
  isNew: (xhr) => xhr.responseText.includes(`data-hunted="${hunted}"`),
});

function hunt(seed) {
  hunted = seed;
  byId("hunt").textContent = "";
  if (hunted) {
    askedAbout = hunted;
    askForRival(0);
  }
  paint();
}

function paintHunt() {
  const rival = huntedRival();
  paintRivals(rival && [hunted, rival.name, Number(rival.lives)]);
  for (const button of byId("rivals").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", Number(button.dataset.rival) === hunted);
  }
}

function paintCells() {
  const { calls, fire } = state.game;
  const rival = huntedRival();
  const struck = rival?.hits.split(" ") ?? [];
  const unsaved = refusal?.ownShip || wanted?.cell;
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const name = cell.dataset.cell;
    const count = fire.hit[calls.indexOf(name)];
    const aim = mayAim() && (name === unsaved ? "unsaved" : name === held.cell && "saved");
    const isStruck = count !== undefined && struck.includes(name);
    setData(cell, "text", count && String(count));
    setData(cell, "aim", aim);
    setData(cell, "struck", isStruck);
    const fleets = count !== undefined && fleetsHit(count);
    describe(cell, QUIET[cell.dataset.shot], fleets, isStruck && gettext("hit %(name)s", rival), aim === "saved" && gettext("your aim"));
  }
}

function paint() {
  // The host has changed the format, and the page is about to load again.
  if (!state.game.fire) return;
  if (state.game.calls.includes(held.cell)) held.cell = "";
  paintResult();
  paintAim();
  paintScore();
  paintCells();
  paintHunt();
}

document.addEventListener("click", (event) => {
  const { id } = event.target;
  if (id === "aim-anyway") aimAt(refusal.ownShip, true);
  if (id === "drop-aim") aimAt("");
  const picked = event.target.closest("[data-rival]");
  if (!picked) return;
  event.preventDefault();
  // The second click of a double tap would end the hunt that the first began.
  if (event.detail > 1) return;
  const seed = Number(picked.dataset.rival);
  const isFromList = byId("everybody").contains(picked);
  hunt(seed === hunted && !isFromList ? undefined : seed);
  if (isFromList) {
    byId("everybody").open = false;
    document.querySelector('.grid [tabindex="0"]').focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});

function readForm() {
  form = byId("aim");
  points = JSON.parse(form.dataset.points);
  const order = Number(form.dataset.order);
  if (order >= held.order) held = { cell: form.dataset.aim, order };
}

// The feed tells only of the last call. If this phone has missed one that may have been its
// player's, or has missed an undo, it asks for its board.
function catchUp(before, now) {
  const missed = now.calls.slice(before.calls.length, -1);
  const hasMissedUndo = now.move - before.move > 1 && now.move - before.move !== now.calls.length - before.calls.length;
  if (hasMissedUndo || missed.some((cell) => cell === held.cell || cell === wanted?.cell)) document.dispatchEvent(new Event("stale"));
}

onState((current, previous) => {
  state = current;
  if (!state.game.fire) return;
  if (form !== byId("aim")) readForm();
  noteLastCall();
  if (state.game.move !== previous.game.move) {
    catchUp(previous.game, state.game);
    if (!refusal?.ownShip || myExit() || state.game.calls.includes(refusal.ownShip)) refusal = undefined;
    if (isMyShot()) {
      flash(whoseShot(), "shot");
      signal("shot");
    }
  }
  if (hunted && state.revision !== previous.revision) askForRival(Math.random() * state.spread);
  paint();
});
