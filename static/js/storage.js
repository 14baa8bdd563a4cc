// The browser's storage, which private modes and full phones may refuse.

// What could not be stored. It lasts as long as the page.
const refused = new Map();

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
