// The end card as a picture. Of the board it draws only the called cells, and never a ship.

import { gettext } from "../words.js";

const [WIDTH, HEIGHT, MARGIN, CELL] = [1080, 1350, 60, 58];
const FILE_NAME = "radio-battleship.png";

const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.offsetParent);
const wordsOf = (element) => element.innerText.replace(/\s+/g, " ").trim();

function draw() {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(document.getElementById("lead"));
  const token = (name) => style.getPropertyValue(`--${name}`);
  const said = [];
  let y = MARGIN;

  function write(words, size, colour) {
    y += size * 1.25;
    Object.assign(pen, { font: `700 ${size}px ${token("sans")}`, fillStyle: token(colour), textAlign: "center" });
    pen.fillText(words, WIDTH / 2, y - size / 4, WIDTH - 2 * MARGIN);
    said.push(words);
  }

  function box(colour, ...place) {
    pen.fillStyle = token(colour);
    pen.fillRect(...place);
  }

  box("gold", 0, 0, WIDTH, HEIGHT);
  box("navy", 0, 16, WIDTH, HEIGHT - 32);
  write(wordsOf(document.getElementById("title")), 44, "muted");
  write(wordsOf(document.querySelector(".identity bdi")), 80, "ink");
  write(shown("#won").length ? gettext("Champion") : wordsOf(document.getElementById("place")), 140, "gold");
  for (const line of shown("[data-picture]")) write(wordsOf(line), 42, "ink");

  const [left, top] = [(WIDTH - 10 * CELL) / 2, HEIGHT - 10 * CELL - 2 * MARGIN];
  document.querySelectorAll("[data-cell]").forEach(({ dataset: { shot } }, index) => {
    const [x, y] = [left + (index % 10) * CELL, top + Math.floor(index / 10) * CELL];
    box(shot === "hit" ? "hit" : "sea-line", x + 2, y + 2, CELL - 4, CELL - 4);
    if (shot === "miss") box("muted", x + CELL / 2 - 6, y + CELL / 2 - 6, 12, 12);
  });
  y = HEIGHT - 1.6 * MARGIN;
  write("Radio Battleship", 40, "muted");
  return { canvas, description: said.join(". ") };
}

// Phones share files only over https, so the picture is also shown, with a link that saves it.
export function sharePicture(button) {
  const { canvas, description } = draw();
  const link = Object.assign(document.createElement("a"), { id: "picture", href: canvas.toDataURL(), download: FILE_NAME });
  link.append(Object.assign(new Image(WIDTH, HEIGHT), { src: link.href, alt: description }), gettext("Save the picture"));
  document.getElementById("picture")?.remove();
  button.parentElement.after(link);
  link.focus();
  link.scrollIntoView({ block: "nearest" });
  canvas.toBlob((blob) => {
    const files = [new File([blob], FILE_NAME, { type: blob.type })];
    // It fails if the player closes the phone's share sheet.
    if (navigator.canShare?.({ files })) navigator.share({ files }).catch(() => {});
  });
}
