// The dashboard's keyboard, and where the focus rests between calls.

import { byId, hasCommandKey, isTextField } from "./position.js";

const box = byId("coordinate"); // A game in which nobody chooses calls has none.

const SHORTCUTS = {
  "+": () => document.querySelector(".advice:not(.stale) button")?.click(),
  "*": () => (box ? askForPreview(byId("draw")) : byId("draw").offsetParent && byId("draw").click()),
  "<": () => askForPreview(byId("undo")),
  "/": () => selectAll(byId("id_seed")),
};

export function selectAll(field) {
  field.focus();
  field.select();
}

// The control takes the focus, so that an Enter which comes before its preview can only ask again.
function askForPreview(control) {
  control.focus({ preventScroll: true });
  control.click();
}

// Focuses the call box, whose old text the next key replaces, or else a short game's Draw button.
// Where Enter is not to make a call, the focus rests on the list of keys.
export function focusCallControl() {
  const draw = document.querySelector("#draw-now:not([hidden]) .primary");
  (box ?? draw ?? byId("keys")).focus({ preventScroll: true });
  box?.select();
}

// Shortcuts work in the call box before any typing. In the claim box only the slash does, and no
// later, since it is part of some call signs.
function isBeforeTyping({ key, target }) {
  const takesShortcut = target === box || (key === "/" && target.id === "id_seed");
  return takesShortcut && target.selectionEnd - target.selectionStart === target.value.length;
}

function onKey(event, cancel) {
  const { key, target } = event;
  if (hasCommandKey(event)) return;
  const isTyping = isTextField(target) && !isBeforeTyping(event);
  const shortcut = !isTyping && SHORTCUTS[key];
  if (event.repeat && (shortcut || key === "Enter")) {
    event.preventDefault(); // A key that is held down makes one call at most.
  } else if (shortcut) {
    event.preventDefault();
    shortcut();
  } else if (key === "Escape") {
    cancel();
  } else if (key === "Enter" && target.matches("body, #keys, [type=checkbox]")) {
    // This Enter only moves the focus. It may be a second press on a button that the first removed.
    event.preventDefault();
    focusCallControl();
  } else if (box && !isTextField(target) && /^(\w|Backspace)$/.test(key)) {
    selectAll(box); // Otherwise the Enter after a typed coordinate would press some button.
  }
}

// `cancel` is what Escape does.
export function listenToKeys(cancel) {
  document.addEventListener("keydown", (event) => onKey(event, cancel));
}
