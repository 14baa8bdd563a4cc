// On the form for a new session, shows only the fields of the game that is chosen.

function showChosen() {
  const chosen = document.querySelector("input[name=mode]:checked")?.value;
  for (const section of document.querySelectorAll("section[data-mode]")) {
    section.hidden = section.dataset.mode !== chosen;
  }
}

document.addEventListener("change", showChosen);
window.addEventListener("pageshow", showChosen);
showChosen();
