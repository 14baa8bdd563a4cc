// Where the game stands, as the dashboard shows it: see templates/calls/parts/say_now.html.

export const byId = (id) => document.getElementById(id);
export const position = () => ({ ...byId("position").dataset });

// Calls listener(now, before) whenever htmx has changed the page.
export function onUpdate(listener) {
  let before = position();
  document.addEventListener("htmx:afterSettle", () => {
    const [now, was] = [position(), before];
    before = now;
    listener(now, was);
  });
}

// Whether a key press is going into a field, where it must not act as a shortcut.
export function isTextField(element) {
  return element.matches("textarea, select, input:not([type=checkbox])");
}

// Ctrl or Cmd with "+" is the browser's zoom. AltGr reports Ctrl too, but only picks a character.
export function hasCommandKey(event) {
  return event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
}
