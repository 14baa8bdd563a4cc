// The public state of a radio game, in the words and on the grid that several pages share.

import { describe, setData } from "../grid.js";
import { announce, figure, gettext, ngettext } from "../words.js";

// Fills each element that has data-show with its part of the feed's game state.
export function showGame(game) {
  const count = game.calls.length;
  const texts = {
    count: count || "–",
    number: count ? gettext("Call %(number)s", { number: count }) : gettext("No call yet"),
    coordinate: game.calls[count - 1],
    spoken: game.spoken,
    correction: correction(game),
    commentary: game.commentary,
    afloat: game.fleets ? afloat(game) : "",
    check: game.check,
    calls: game.calls.map((cell, index) => `${index + 1}:\u00a0${cell}`).join(", ") || gettext("None yet."),
  };
  for (const element of document.querySelectorAll("[data-show]")) {
    element.textContent = texts[element.dataset.show] ?? "";
  }
}

// What to say of the latest move.
export function news(game) {
  return correction(game) || (game.spoken ? gettext("Call %(number)s: %(spoken)s.", { number: game.calls.length, spoken: game.spoken }) : "");
}

// Tells a spectator's screen reader of a call or a correction.
export function announceMove(game, before) {
  if (game.move !== before.move) announce(`${news(game)} ${game.undone ? "" : game.commentary}`);
}

export function paintCalls(calls) {
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const number = calls.indexOf(cell.dataset.cell) + 1;
    const isLatest = number > 0 && number === calls.length;
    setData(cell, "shot", number && "called");
    setData(cell, "text", number && String(number));
    setData(cell, "latest", isLatest);
    describe(cell, number && gettext("call %(number)s", { number }), isLatest && gettext("latest"));
  }
}

function afloat(game) {
  const places = { number: figure(game.afloat), fleets: figure(game.fleets) };
  return ngettext("%(number)s of %(fleets)s afloat", "%(number)s of %(fleets)s afloat", game.afloat, places);
}

function correction(game) {
  const places = { number: game.calls.length + 1, coordinate: game.undone };
  return game.undone ? gettext("Correction: call %(number)s, %(coordinate)s, is withdrawn.", places) : "";
}
