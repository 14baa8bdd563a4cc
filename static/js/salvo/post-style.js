// Which markup the texts to paste are shown in. The device remembers the choice.

import { load, save } from "../storage.js";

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
