// The time left until a deadline, by the server's clock.

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

// How far the server's clock is ahead of this device's, which may be set wrong.
let skew;

function inWords(seconds) {
  const first = UNITS.findIndex(([, length]) => seconds >= length);
  const parts = UNITS.slice(first, first + 2).map(([unit, length]) => {
    const count = Math.floor(seconds / length);
    seconds -= count * length;
    return count ? `${count} ${unit}${count === 1 ? "" : "s"}` : "";
  });
  return parts.join(" ").trim();
}

function countDown() {
  for (const element of document.querySelectorAll("[data-countdown]")) {
    if (skew === undefined) skew = Date.parse(element.dataset.now) - Date.now();
    const seconds = Math.ceil((Date.parse(element.dataset.countdown) - Date.now() - skew) / 1000);
    // Seconds tick only near the end: moving text is hard on some readers.
    const shown = seconds > 600 ? seconds - (seconds % 60) : seconds;
    const words = seconds > 0 ? `${inWords(shown)} left` : "The deadline has passed";
    if (element.textContent !== words) element.textContent = words;
  }
}

document.addEventListener("htmx:afterSettle", countDown);
countDown();
setInterval(countDown, 1000);
