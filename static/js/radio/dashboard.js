// The organizer's dashboard: the grid, the recommendation, speech and the list of fleets.

import { onCell, setData } from "../grid.js";
import { poll } from "../poll.js";
import { byId } from "../site.js";
import { speak } from "../sound-and-speech.js";
import { announce } from "../words.js";
import { focusCallControl, listenToKeys, selectAll } from "./keys.js";

// Where the game stands, as the page shows it: see templates/calls/parts/say_now.html.
const position = () => ({ ...byId("position").dataset });

const box = byId("coordinate");
const askForAdvice = byId("advice") && poll(byId("advice"));

let shown = position();

function paint() {
  const advice = document.querySelector(".advice");
  const isStale = advice?.dataset.move !== position().move;
  const heat = isStale ? "" : advice.dataset.heat;
  const chosen = document.querySelector('#ready [name="coordinate"]')?.value;
  advice?.classList.toggle("stale", isStale);
  document.querySelectorAll("[data-cell]").forEach((cell, index) => {
    setData(cell, "heat", heat[index] !== "0" && heat[index]);
    cell.classList.toggle("chosen", cell.dataset.cell === chosen);
  });
}

function sayWords() {
  const words = byId("words").textContent.replace(/\s+/g, " ").trim();
  announce(words);
  speak(words, byId("words").closest("[lang]").lang);
}

// A preview, a recap or a finding goes once the game has moved past the state that it was about.
function dropWhatIsNoLongerTrue({ state, standing, revision }) {
  for (const element of document.querySelectorAll("[data-true-of]")) {
    const { trueOf, since } = element.dataset;
    const isTrue = trueOf === state || standing.startsWith(trueOf);
    if (element.hidden || isTrue || Number(since) > Number(revision)) continue;
    // Move the focus only if there is a call box. Without one it would land on Call, and an Enter
    // that was meant for the undo would make a call.
    if (box && element.contains(document.activeElement)) focusCallControl();
    element.remove();
  }
}

function afterUpdate() {
  const [now, before] = [position(), shown];
  shown = now;
  const isNews = now.move !== before.move || now.halt !== before.halt;
  if (isNews) sayWords();
  if (now.revision !== before.revision) askForAdvice?.(0);
  dropWhatIsNoLongerTrue(now);
  paint();
}

function dropPreview() {
  byId("ready").textContent = "";
  paint();
}

function cancel() {
  dropPreview();
  startAfresh();
}

function startAfresh() {
  if (box) box.value = "";
  focusCallControl();
}

// The box is cleared as a call is sent, and not when it is answered: by then the host may be typing
// the next one. That typing must not take the form off the page, or htmx would drop its answer.
function beforeAction({ detail: { elt: form } }) {
  if (form.id === "recommended") startAfresh();
  if (form.parentElement.matches(".thumb")) dropPreview();
  if (form.id === "call-box" && box === document.activeElement) box.select();
  if (!form.matches(".pending")) return;
  form.hidden = true;
  byId("ready").after(form);
  if (box) startAfresh();
}

function afterAction({ detail: { elt: form, xhr } }) {
  if (form.id === "verify") {
    if (xhr.status === 200) form.reset();
    else selectAll(byId("id_seed")); // The next thing typed replaces what was refused.
  } else if (form.matches(".pending")) {
    form.remove();
    if (!box) focusCallControl();
  } else if (form.id === "autopilot" && xhr.status === 200) {
    focusCallControl(); // The button that was pressed is gone, and "Call now" is in its place.
  }
}

// The first click of two changes what the button does, so the second would be a call nobody chose.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest(".desk .button, #take-advice, #to-verify button")) return;
  event.preventDefault();
  event.stopPropagation();
}

function setUpCalling() {
  askForAdvice?.(0);
  onCell((cell) => {
    box.value = cell.dataset.cell;
    htmx.trigger(box.form, "submit");
  });
  box?.addEventListener("input", dropPreview);
  listenToKeys(cancel);
  if (document.activeElement === document.body) focusCallControl();
  byId("ready").addEventListener("click", (event) => {
    if (event.target.id !== "keep-call") return;
    event.preventDefault();
    dropPreview();
  });
  document.addEventListener("click", ignoreSecondClick, { capture: true });
  document.addEventListener("htmx:beforeRequest", beforeAction);
  document.addEventListener("htmx:afterRequest", afterAction);
}

byId("find-fleet").addEventListener("submit", (event) => event.preventDefault());
byId("q").addEventListener("input", () => (byId("fleet-page").value = 1));
byId("fleets").addEventListener("click", (event) => {
  if (!event.target.dataset.page) return;
  event.preventDefault();
  byId("fleet-page").value = event.target.dataset.page;
  document.dispatchEvent(new Event("stale"));
});

document.addEventListener("htmx:afterSettle", afterUpdate);
if (byId("call")) setUpCalling(); // Nothing can be called in a closed session.
paint();
