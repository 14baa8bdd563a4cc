// Keeps the count of ticked names right while the host ticks and unticks them.
import { figure, ngettext } from "./words.js";

const heading = document.querySelector("[data-ticked]");

function recount() {
  const boxes = [...document.querySelectorAll("[name=tick]")];
  // The heading's own count includes the other pages of a long list.
  const change = boxes.reduce((sum, box) => sum + box.checked - box.defaultChecked, 0);
  const count = Number(heading.dataset.ticked) + change;
  const number = figure(count);
  heading.textContent = ngettext("%(number)s name ticked", "%(number)s names ticked", count, { number });
}

if (heading) {
  heading.closest("form").addEventListener("change", recount);
  // Going back to the page brings back its ticks without a change event.
  addEventListener("pageshow", recount);
}
