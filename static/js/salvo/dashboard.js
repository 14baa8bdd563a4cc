// The moderator's dashboard.

// A pasted message belongs to the round that the dashboard showed when its first letter went in.
const pasteMove = document.getElementById("paste-move");
pasteMove.form.addEventListener("beforeinput", ({ target }) => {
  if (!target.value) pasteMove.value = document.getElementById("move").dataset.move;
});
