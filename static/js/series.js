// A series' public pages stay up to date, and mark the reader's own row of the table.

import "./live.js";

function markOwnRow() {
  const key = document.querySelector("[data-own-row]")?.dataset.ownRow;
  for (const row of document.querySelectorAll("[data-player]")) {
    if (row.dataset.player === key) row.setAttribute("aria-current", "true");
  }
}

document.addEventListener("htmx:afterSettle", markOwnRow);
markOwnRow();
