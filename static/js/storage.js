// What a device remembers, in the browser's storage, which private modes and full phones may refuse.
//
// A remembered switch is <input type="checkbox" data-preference="name">. While one is on, <html>
// has the class "prefers-name".

// What could not be stored. It lasts as long as the page.
const refused = new Map();
let notYetWorking = [];

export function load(key, otherwise) {
  try {
    return refused.get(key) ?? JSON.parse(localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function save(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    refused.delete(key);
  } catch {
    refused.set(key, value);
  }
}

// Calls `listener` when another tab saves under this key.
export function onSavedElsewhere(key, listener) {
  window.addEventListener("storage", (event) => event.key === key && listener());
}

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
