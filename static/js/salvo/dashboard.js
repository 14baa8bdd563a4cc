// The moderator's dashboard.

// A pasted message belongs to the round that the dashboard showed when its first letter went in.
const pasteMove = document.getElementById("paste-move");
pasteMove.form.addEventListener("beforeinput", ({ target }) => {
  if (!target.value) pasteMove.value = document.getElementById("move").dataset.move;
});

// Updates leave the form alone, so its list of senders learns of a substitute here.
document.addEventListener("htmx:afterSettle", () => {
  for (const { dataset } of document.querySelectorAll("#players [data-player]")) {
    pasteMove.form.querySelector(`option[value="${dataset.player}"]`).textContent = dataset.label;
  }
});
