// The browser's storage, which private modes and full phones may refuse.

const fallback = new Map();

export function load(key, otherwise) {
  try {
    const text = fallback.get(key) || localStorage.getItem(key);
    return text ? JSON.parse(text) : otherwise;
  } catch {
    return fallback.has(key) ? JSON.parse(fallback.get(key)) : otherwise;
  }
}

export function save(key, value) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(key, text);
    fallback.delete(key);
  } catch {
    fallback.set(key, text);
  }
}

// Calls `listener` when another tab saves under this key.
export function onSavedElsewhere(key, listener) {
  window.addEventListener("storage", (event) => event.key === key && listener());
}
