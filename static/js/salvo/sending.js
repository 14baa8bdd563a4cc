// Sending orders over a poor connection. Shots that are not saved yet survive a lost signal and a
// reload, and so does a save: it is tried again until the server answers it.

import { deliver } from "../poll.js";
import { byId, load, save } from "../site.js";
import { gettext } from "../words.js";

const ANSWER_WITHIN_MS = 20000;

const box = () => byId("orders")?.elements.shots;
const unsent = byId("unsent");
const draftKey = `salvo-draft-${unsent.dataset.draft}`;

// The `value` of the text box with this `id`, which changes with the round and the saved orders.
// From the press of Save until the server answers, it also has the `round` that it is due for.
let draft = load(draftKey, {});
let hasFailed = false;

const isCurrent = () => Boolean(box()) && box().id === draft.id;

// What to say of a save that is under way, if one is.
export const progress = () => draft.round && (hasFailed ? gettext("Not saved yet: no connection. This page keeps trying.") : gettext("Saving…"));

// Call it when the shots are edited. What was about to be sent is then no longer wanted.
export const keepDraft = () => remember({ id: box().id, value: box().value });

export function restoreDraft() {
  if (isCurrent() && !box().hasAttribute("aria-invalid")) box().value = draft.value;
  if (draft.round) send(draft);
}

function remember(now, failed = false) {
  [draft, hasFailed] = [now, failed];
  save(draftKey, draft);
  document.dispatchEvent(new Event("draft"));
}

// The round or the saved orders have changed, so sending these now could replace newer ones.
function giveUp({ value: shots, round }) {
  const cellsIn = (text) => String(text.toUpperCase().match(/\w+/g));
  remember({});
  unsent.hidden = cellsIn(shots) === cellsIn(byId("receipt")?.dataset.shots ?? "");
  unsent.textContent = gettext(
    "The server never confirmed your save of %(shots)s for round %(round)s. Only the orders shown on this page count.",
    { shots, round },
  );
}

async function send(sent) {
  if (!isCurrent()) return giveUp(sent);
  const response = await deliver(box().form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(box().form)),
    redirect: "manual",
    patience: ANSWER_WITHIN_MS,
    isWanted: () => draft === sent && isCurrent(),
    failed: () => remember(sent, true),
    read: (answer) => answer.status < 500 && answer,
  });
  if (draft !== sent) return; // The shots were edited meanwhile, and stay in the box.
  if (response?.type === "opaqueredirect") {
    save(draftKey, {});
    location.replace(byId("refresher").getAttribute("hx-get"));
  } else if (isCurrent()) {
    // Nothing was saved: the answer is a question or a refusal. The browser asks again, to show it.
    keepDraft();
    box().form.submit();
  } else {
    giveUp(sent);
  }
}

document.addEventListener("submit", (event) => {
  if (event.target.id !== "orders") return;
  event.preventDefault();
  if (draft.round && !hasFailed) return;
  remember({ id: box().id, value: box().value, round: event.target.elements.round.value });
  unsent.hidden = true;
  send(draft);
});
