// A browser gives one site six connections, and a long poll keeps one busy. So its tabs share three
// slots for long polls, and a tab without a slot asks at intervals.

import { load, save } from "./storage.js";

const SLOTS = ["slot:1", "slot:2", "slot:3"];
const SLOT_MS = 40000;
const tab = Math.random();

export function takePollSlot() {
  const holder = (key) => load(key, { until: 0 });
  const slot =
    SLOTS.find((key) => holder(key).tab === tab) ?? SLOTS.find((key) => holder(key).until < Date.now());
  if (slot) save(slot, { tab, until: Date.now() + SLOT_MS });
  return Boolean(slot);
}

function freeSlot() {
  for (const key of SLOTS) {
    if (load(key, {}).tab === tab) save(key, { until: 0 });
  }
}

window.addEventListener("pagehide", freeSlot);
document.addEventListener("visibilitychange", () => document.hidden && freeSlot());
