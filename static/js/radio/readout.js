// The public state of a radio game, in the words and on the grid that several pages share.

import { describe, setData } from "../grid.js";

// Fills each element that has data-show with its part of the feed's game state.
export function showGame(game) {
  const count = game.calls.length;
  const texts = {
    count: count || "–",
    number: count ? `Call ${count}` : "No call yet",
    coordinate: game.calls[count - 1],
    spoken: game.spoken,
    correction: correction(game),
    afloat: game.fleets ? `${game.afloat.toLocaleString()} of ${game.fleets.toLocaleString()} afloat` : "",
    check: game.check,
    calls: game.calls.map((cell, index) => `${index + 1}:\u00a0${cell}`).join(", ") || "None yet.",
  };
  for (const element of document.querySelectorAll("[data-show]")) {
    element.textContent = texts[element.dataset.show] ?? "";
  }
}

// What to say of the latest move.
export function news(game) {
  return correction(game) || (game.spoken ? `Call ${game.calls.length}: ${game.spoken}.` : "");
}

export function paintCalls(calls) {
  for (const cell of document.querySelectorAll("[data-cell]")) {
    const number = calls.indexOf(cell.dataset.cell) + 1;
    const isLatest = number > 0 && number === calls.length;
    setData(cell, "shot", number && "called");
    setData(cell, "text", number && String(number));
    setData(cell, "latest", isLatest);
    describe(cell, number && `call ${number}`, isLatest && "latest");
  }
}

function correction(game) {
  return game.undone ? `Correction: call ${game.calls.length + 1}, ${game.undone}, is withdrawn.` : "";
}
