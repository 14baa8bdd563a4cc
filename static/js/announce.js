// Words for screen readers.

const LINGER_MS = 20000;

export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  document.getElementById("announcer").append(line);
  setTimeout(() => line.remove(), LINGER_MS);
}
