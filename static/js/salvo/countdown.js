// The time left until a deadline, by the server's clock. When it runs out, the document gets a
// "stale" event, since the page may then have something else to show.

import { gettext, ngettext } from "../words.js";

const UNITS = [
  [86400, (count) => ngettext("%(count)s day", "%(count)s days", count)],
  [3600, (count) => ngettext("%(count)s hour", "%(count)s hours", count)],
  [60, (count) => ngettext("%(count)s minute", "%(count)s minutes", count)],
  [1, (count) => ngettext("%(count)s second", "%(count)s seconds", count)],
];

// For each countdown: when it ends by this device's clock, which may be set wrong.
const endings = new WeakMap();
// For a countdown that does not carry the server's time itself.
const clockError = Date.now() - Date.parse(document.getElementById("server-time")?.dataset.now);
const running = new WeakSet();

function inWords(seconds) {
  const first = UNITS.findIndex(([length]) => seconds >= length);
  const parts = UNITS.slice(first, first + 2).map(([length, say]) => {
    const count = Math.floor(seconds / length);
    seconds -= count * length;
    return count ? say(count) : "";
  });
  return gettext("%(time)s left", { time: parts.join(" ").trim() });
}

function countDown() {
  for (const element of document.querySelectorAll("[data-countdown]")) {
    const { countdown, now, over } = element.dataset;
    if (!endings.has(element)) endings.set(element, Date.parse(countdown) + (now ? Date.now() - Date.parse(now) : clockError));
    const seconds = Math.ceil((endings.get(element) - Date.now()) / 1000);
    // Seconds tick only near the end: moving text is hard on some readers.
    const words = seconds > 0 ? inWords(seconds > 600 ? seconds - (seconds % 60) : seconds) : over;
    if (element.textContent !== words) element.textContent = words;
    if (seconds > 0) running.add(element);
    else if (running.delete(element)) document.dispatchEvent(new Event("stale"));
  }
}

document.addEventListener("htmx:afterSettle", countDown);
countDown();
setInterval(countDown, 1000);
