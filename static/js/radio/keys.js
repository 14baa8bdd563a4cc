// The dashboard's keyboard and a presentation clicker, and where the focus rests between calls.

import { byId } from "../site.js";

const box = byId("coordinate"); // A game in which nobody chooses calls has none.
const CLICKER_KEYS = ["PageDown", "ArrowRight"];

const SHORTCUTS = {
  "+": () => document.querySelector(".advice:not(.stale) button")?.click(),
  "*": () => (box ? askForPreview(byId("draw")) : byId("draw") ? byId("draw").click() : makeCall()),
  "<": () => askForPreview(byId("undo")),
  "/": () => {
    byId("claims").open = true;
    selectAll(byId("id_seed"));
  },
};

export function selectAll(field) {
  field.focus();
  field.select();
}

function makeCall() {
  document.querySelector("[data-calls]")?.click();
}

// The control takes the focus, so that an Enter which comes before its preview can only ask again.
function askForPreview(control) {
  control.focus({ preventScroll: true });
  control.click();
}

// Focuses the call box, whose old text the next key replaces, or else the big button. On a touch
// screen the box would bring up a keyboard.
export function focusCallControl() {
  const takesTyping = box && !byId("position").dataset.halt && !matchMedia("(hover: none)").matches;
  (takesTyping ? box : document.querySelector("#next-step .primary")).focus({ preventScroll: true });
  if (takesTyping) box.select();
}

const isTextField = (element) => element.matches("textarea, select, input:not([type=checkbox])");

// Ctrl or Cmd with "+" is the browser's zoom. AltGr reports Ctrl too, but only picks a character.
const hasCommandKey = (event) => event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));

// Shortcuts work in the call box before any typing. In the claim box only the slash does, and no
// later, since it is part of some call signs. The pace takes only digits.
function isTyping({ key, target }) {
  if (target.id === "pace") return key !== " ";
  const takesShortcut = target === box || (key === "/" && target.id === "id_seed");
  return takesShortcut ? target.selectionEnd - target.selectionStart < target.value.length : isTextField(target);
}

function shortcutFor(event) {
  const { key, target } = event;
  if (byId("clicker").checked && CLICKER_KEYS.includes(key)) {
    const needsArrows = key === "ArrowRight" && (isTyping(event) || target.closest(".grid"));
    return !needsArrows && makeCall;
  }
  if (isTyping(event)) return undefined;
  return key === " " && byId("pause-now") ? pause : SHORTCUTS[key];
}

// The focus leaves any button, so that neither letting go of the key nor a second press makes a call.
function pause() {
  byId("pause-now").click();
  document.activeElement.blur();
}

function onKey(event, cancel) {
  const { key, target } = event;
  if (hasCommandKey(event)) return;
  const shortcut = shortcutFor(event);
  if (event.repeat && (shortcut || key === "Enter")) {
    event.preventDefault(); // A key that is held down makes one call at most.
  } else if (shortcut) {
    event.preventDefault();
    event.stopPropagation();
    shortcut();
  } else if (key === "Escape") {
    cancel();
  } else if (key === "Enter" && target.matches("body, p, [type=checkbox]")) {
    // This Enter only moves the focus. It may be a second press on a button that the first removed.
    event.preventDefault();
    focusCallControl();
  } else if (box && !isTextField(target) && /^(\w|Backspace)$/.test(key)) {
    selectAll(box); // Otherwise the Enter after a typed coordinate would press some button.
  }
}

// `cancel` is what Escape does.
export function listenToKeys(cancel) {
  document.addEventListener("keydown", (event) => onKey(event, cancel), { capture: true });
}
