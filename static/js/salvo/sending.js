// Sending orders over a poor connection. Shots that are not saved yet survive a lost signal and a
// reload, and so does a save: it is tried again until the server answers it.

import { load, save } from "../storage.js";
import { gettext } from "../words.js";

const TIMEOUT_MS = 20000;
const RETRY_MS = 5000;

const form = () => document.getElementById("orders");
const unsent = document.getElementById("unsent");
const draftKey = `salvo-draft-${unsent.dataset.draft}`;

// The `value` of the text box with this `id`, which changes with the round and the saved orders.
// From the press of Save until the server answers, it also has the `round` that it is due for.
let draft = load(draftKey, {}) ?? {};
// "sending", "waiting" for the server, or "" while nobody has asked to save.
let progress = "";
let retry;
let onProgress;

export const sendingProgress = () => progress;

export function watchSending(listener) {
  onProgress = listener;
}

// Call it when the shots are edited. What was about to be sent is then no longer wanted.
export function keepDraft() {
  const { id, value } = form().elements.shots;
  remember({ id, value });
  if (progress === "waiting") report("");
}

export function restoreDraft() {
  const box = form()?.elements.shots;
  if (box && draft.id === box.id && !box.hasAttribute("aria-invalid")) box.value = draft.value;
  send();
}

function remember(now) {
  draft = now;
  save(draftKey, draft);
}

function report(now) {
  clearTimeout(retry);
  progress = now;
  onProgress();
}

// The round or the saved orders have changed, so sending these now could replace newer ones.
function giveUp() {
  const { value: shots, round } = draft;
  const cellsIn = (text) => String(text.toUpperCase().match(/\w+/g));
  const didArrive = cellsIn(shots) === cellsIn(document.getElementById("receipt")?.dataset.shots ?? "");
  remember({});
  report("");
  if (didArrive) return;
  unsent.hidden = false;
  unsent.textContent = gettext(
    "The server never confirmed your save of %(shots)s for round %(round)s. Only the orders shown on this page count.",
    { shots, round },
  );
}

async function send() {
  if (!draft.round) return report("");
  if (form()?.elements.shots.id !== draft.id) return giveUp();
  const sent = draft;
  const limit = new AbortController();
  setTimeout(() => limit.abort(), TIMEOUT_MS);
  const options = { method: "POST", body: new URLSearchParams(new FormData(form())), redirect: "manual", signal: limit.signal };
  report("sending");
  const response = await fetch(form().action, options).catch(() => null);
  if (draft !== sent) {
    // The shots were edited meanwhile. They stay in the box, unless a newer save is under way.
    if (!draft.round) report("");
  } else if (!response || response.status >= 500) {
    report("waiting");
    retry = setTimeout(send, RETRY_MS);
  } else if (response.type === "opaqueredirect") {
    remember({});
    location.assign(document.getElementById("refresher").getAttribute("hx-get"));
  } else if (form()?.elements.shots.id === draft.id) {
    // Nothing was saved: the answer is a question or a refusal. The browser asks again, to show it.
    keepDraft();
    report("");
    form().submit();
  } else {
    giveUp();
  }
}

document.addEventListener("submit", (event) => {
  if (event.target !== form()) return;
  event.preventDefault();
  const { shots, round } = form().elements;
  if (progress === "sending" && draft.round) return;
  remember({ id: shots.id, value: shots.value, round: round.value });
  unsent.hidden = true;
  send();
});

for (const [target, name] of [[window, "online"], [document, "reconnected"]]) {
  target.addEventListener(name, () => progress === "waiting" && send());
}
