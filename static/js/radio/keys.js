// The dashboard's keyboard, and where the focus rests between calls.

import { byId, hasCommandKey, isTextField } from "./position.js";

const box = byId("coordinate"); // A game in which nobody chooses calls has none.

const SHORTCUTS = {
  "+": () => document.querySelector(".advice:not(.stale) button")?.click(),
  "*": () => byId("draw").offsetParent && byId("draw").click(),
  "<": () => byId("undo").click(),
  "/": () => selectAll(byId("id_seed")),
};

export function selectAll(field) {
  field.focus();
  field.select();
}

// Focuses the call box, or the Draw button in a game that has none.
export function focusCallControl() {
  (box ?? document.querySelector("#draw.primary"))?.focus({ preventScroll: true });
}

// A slash is part of some call signs, so in the claim box it is a shortcut only before any typing.
function startsClaimAfresh({ key, target }) {
  return key === "/" && target.id === "id_seed" && target.selectionEnd - target.selectionStart === target.value.length;
}

function onKey(event, cancel) {
  const { key, target } = event;
  if (hasCommandKey(event)) return;
  const isTyping = isTextField(target) && !(target === box && !box.value) && !startsClaimAfresh(event);
  const shortcut = !isTyping && SHORTCUTS[key];
  if (event.repeat && (shortcut || key === "Enter")) {
    event.preventDefault(); // A key that is held down makes one call at most.
  } else if (shortcut) {
    event.preventDefault();
    shortcut();
  } else if (key === "Escape") {
    cancel();
  } else if (key === "Enter" && target.matches("body, [type=checkbox]")) {
    // This Enter only moves the focus. It may be a second press on a button that the first removed.
    event.preventDefault();
    focusCallControl();
  } else if (box && !isTextField(target) && /^(\w|Backspace)$/.test(key)) {
    box.focus(); // Otherwise the Enter after a typed coordinate would press some button.
  }
}

// `cancel` is what Escape does.
export function listenToKeys(cancel) {
  document.addEventListener("keydown", (event) => onKey(event, cancel));
}
