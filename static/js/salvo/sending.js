// Sending orders over a poor connection. Shots that are not saved yet survive a lost signal and a
// reload, and a save that could not be sent is tried again until it is.

import { load, save } from "../storage.js";

const TIMEOUT_MS = 20000;
const RETRY_MS = 5000;

const form = () => document.getElementById("orders");
const draftKey = () => `salvo-draft-${form().dataset.draft}`;

// "sending", "waiting" for a signal, or "" while nobody has asked to save.
let progress = "";
// The id of the text box whose shots are being sent. It changes with the round and the saved orders.
let sendingFrom;
let retry;
let onProgress;

export const sendingProgress = () => progress;

export function watchSending(listener) {
  onProgress = listener;
}

// Call it when the shots are edited. What was about to be sent is then no longer wanted.
export function keepDraft() {
  const { id, value } = form().elements.shots;
  save(draftKey(), { id, value });
  if (progress === "waiting") report("");
}

export function restoreDraft() {
  const box = form()?.elements.shots;
  if (!box) return;
  const draft = load(draftKey(), null);
  if (draft?.id === box.id && !box.hasAttribute("aria-invalid")) box.value = draft.value;
}

function report(now) {
  clearTimeout(retry);
  progress = now;
  onProgress();
}

async function send() {
  if (form()?.elements.shots.id !== sendingFrom) return report("");
  const key = draftKey();
  const limit = new AbortController();
  setTimeout(() => limit.abort(), TIMEOUT_MS);
  const options = { method: "POST", body: new URLSearchParams(new FormData(form())), redirect: "manual", signal: limit.signal };
  report("sending");
  const response = await fetch(form().action, options).catch(() => null);
  if (!response || response.status >= 500) {
    report("waiting");
    retry = setTimeout(send, RETRY_MS);
  } else if (response.type === "opaqueredirect") {
    save(key, null);
    location.assign(document.getElementById("private").getAttribute("hx-get"));
  } else {
    // Nothing was saved: the answer is a question or a refusal. The browser asks again, to show it.
    report("");
    if (form()?.elements.shots.id === sendingFrom) form().submit();
  }
}

document.addEventListener("submit", (event) => {
  if (event.target !== form()) return;
  event.preventDefault();
  if (progress === "sending") return;
  sendingFrom = form().elements.shots.id;
  send();
});

for (const [target, name] of [[window, "online"], [document, "reconnected"]]) {
  target.addEventListener(name, () => progress === "waiting" && send());
}
