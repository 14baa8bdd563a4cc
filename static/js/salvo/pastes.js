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

showStyle();

// A pasted message belongs to the round that the dashboard showed when its first letter went in.
const pasteMove = document.getElementById("paste-move");
pasteMove?.form.addEventListener("beforeinput", ({ target }) => {
  if (!target.value) pasteMove.value = document.getElementById("move").dataset.move;
});
