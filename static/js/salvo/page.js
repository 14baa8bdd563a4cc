// What every page of Salvo loads: the chart's tools, and the choice of markup for texts to paste.

import { load, save } from "../site.js";
import "./chart.js";

function showStyle() {
  const style = load("paste-style", "bbcode");
  document.documentElement.dataset.paste = style;
  for (const choice of document.getElementsByName("paste-style")) choice.checked = choice.value === style;
}

document.addEventListener("change", ({ target }) => {
  if (target.name !== "paste-style") return;
  save("paste-style", target.value);
  showStyle();
});

document.addEventListener("htmx:afterSettle", showStyle);
showStyle();
