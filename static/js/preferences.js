// Switches that a device remembers: <input type="checkbox" data-preference="name">.
// While one is on, <html> has the class "prefers-name".

import { load, save } from "./storage.js";

let notYetWorking = [];

export function prefers(name) {
  return load(`prefers:${name}`, false);
}

export function onPreference(name, listener) {
  document.addEventListener(`preference:${name}`, () => listener(prefers(name)));
}

// These switches are on, but the browser will not let them work yet.
export function showAsOff(names) {
  const hasChanged = names.join() !== notYetWorking.join();
  notYetWorking = names;
  if (hasChanged) showPreferences();
}

export function showPreferences() {
  for (const box of document.querySelectorAll("[data-preference]")) {
    box.checked = prefers(box.dataset.preference) && !notYetWorking.includes(box.dataset.preference);
    document.documentElement.classList.toggle(`prefers-${box.dataset.preference}`, box.checked);
  }
}

document.addEventListener("change", ({ target }) => {
  const name = target.dataset.preference;
  if (!name) return;
  save(`prefers:${name}`, target.checked);
  showPreferences();
  document.dispatchEvent(new Event(`preference:${name}`));
});
