// The player's page. An update replaces all of it, which must not cost a reader their place.

import { announce } from "../announce.js";
import { showOrders } from "./orders.js";
import { restoreDraft } from "./sending.js";

const page = document.getElementById("private");
const readNews = () => document.getElementById("news")?.textContent.trim().replace(/\s+/g, " ");

let news = readNews();
let focused = null;
let opened = [];

// A selector that finds the focused control again once it has been replaced.
function findAgain({ id, dataset }) {
  if (dataset.cell) return `[data-cell="${dataset.cell}"]`;
  return id ? `#${id}` : null;
}

page.addEventListener("htmx:beforeSwap", () => {
  focused = page.contains(document.activeElement) ? findAgain(document.activeElement) : null;
  opened = [...page.querySelectorAll("details[id]")].map(({ id, open }) => [id, open]);
});

page.addEventListener("htmx:afterSettle", () => {
  showOrders();
  for (const [id, open] of opened) document.getElementById(id)?.toggleAttribute("open", open);
  const control = focused && page.querySelector(focused);
  if (control?.matches('[role="gridcell"]')) control.tabIndex = 0;
  control?.focus({ preventScroll: true });
  const said = news;
  news = readNews();
  if (news && news !== said) announce(news);
});

// Neither a deadline's passing nor orders saved in another tab move the game's revision.
const update = () => document.hidden || htmx.trigger(page, "refresh");
document.addEventListener("deadline", update);
document.addEventListener("visibilitychange", update);

restoreDraft();
showOrders();
