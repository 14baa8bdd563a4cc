// On a board: the points that the night was worth, and the player's place in the series' table.

import { onState } from "../live.js";
import { backOff } from "../poll.js";
import { spreadOut } from "../refresh.js";

// A playoff can change the place without moving this game's revision.
const DURING_PLAYOFF_MS = 20000;

const box = () => document.getElementById("series-points");
const isOver = ({ stage }) => stage === "finished" || stage === "closed";

let state;
let shownRevision = Number(box().dataset.revision);
let timer;
let failures = 0;

function fetchIn(wait) {
  clearTimeout(timer);
  timer = setTimeout(fetchPoints, wait);
}

async function fetchPoints() {
  const { revision } = state;
  try {
    const response = await fetch(box().dataset.url, { redirect: "error" });
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const html = await response.text();
    // The game has moved on meanwhile, and that has been acted on already.
    if (revision !== state.revision) return;
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(".series-points");
    if ((fresh?.textContent ?? "").trim() !== box().textContent.trim()) {
      box().textContent = "";
      if (fresh) box().append(fresh);
    }
    failures = 0;
    if (fresh && !("final" in fresh.dataset)) followPlayoff();
  } catch {
    failures += 1;
    fetchIn(backOff(failures));
  }
}

function followPlayoff() {
  if (state.successor?.origin === "playoff") fetchIn(DURING_PLAYOFF_MS + spreadOut(state));
}

onState((current) => {
  const isFirst = !state;
  state = current;
  if (isFirst) followPlayoff();
  if (state.revision <= shownRevision) return;
  shownRevision = state.revision;
  if (isOver(state)) return fetchIn(spreadOut(state));
  // An undo has taken the outcome back, and the points with it.
  clearTimeout(timer);
  box().textContent = "";
});
