// The big screen. The server draws it; this fits the text, and adds the countdown and words for
// screen readers.

import { fitText } from "../fit.js";
import { onState } from "../live.js";
import { keepAwake } from "../sound-and-speech.js";
import { gettext } from "../words.js";
import { announceMove } from "./readout.js";

const DAY_SECONDS = 24 * 60 * 60;

// Until the last day, the start stays as the server wrote it.
function countDown() {
  const timer = document.querySelector("[data-countdown]");
  if (!timer) return;
  const seconds = Math.ceil((Date.parse(timer.dataset.countdown) - Date.now()) / 1000);
  if (seconds <= 0) {
    timer.textContent = gettext("Starting soon");
  } else if (seconds < DAY_SECONDS) {
    const time = new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^00:0?|^0/, "");
    timer.textContent = gettext("Starts in %(time)s", { time });
  }
}

onState(({ game, stage }, previous) => {
  countDown();
  fitText();
  keepAwake(stage !== "closed");
  announceMove(game, previous.game);
});
setInterval(countDown, 250);
window.addEventListener("resize", fitText);
