// A browser gives one site six connections, and a held poll takes one up. So its tabs share a few
// turns at holding, and the others ask at intervals.

import { load, save } from "./storage.js";

const TURNS = ["turn:1", "turn:2", "turn:3"];
const TURN_MS = 40000;
const tab = Math.random();

export function takeTurn() {
  const held = (key) => load(key, { until: 0 });
  const turn =
    TURNS.find((key) => held(key).tab === tab) ?? TURNS.find((key) => held(key).until < Date.now());
  if (turn) save(turn, { tab, until: Date.now() + TURN_MS });
  return Boolean(turn);
}

function giveUpTurn() {
  for (const key of TURNS) {
    if (load(key, {}).tab === tab) save(key, { until: 0 });
  }
}

window.addEventListener("pagehide", giveUpTurn);
document.addEventListener("visibilitychange", () => document.hidden && giveUpTurn());
