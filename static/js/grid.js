// Taps and keys on an interactive grid. It is one tab stop, and the arrow keys move within it.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const cellAt = (target) => target.closest?.('[role="gridcell"]');
const cellsOf = (cell) => [...cell.closest(".grid").querySelectorAll("[data-cell]")];

// Calls listener(cell) when a cell is tapped, or takes Enter or Space.
export function onCell(listener) {
  document.addEventListener("click", ({ target }) => {
    const cell = cellAt(target);
    if (cell) listener(cell);
  });
}

// Sets a data attribute, or removes it for a value that is neither text nor true.
export function setData(cell, name, value) {
  if (value) cell.dataset[name] = value === true ? "" : value;
  else delete cell.dataset[name];
}

// Sets what a screen reader says of a cell, after its coordinate and ship.
export function describe(cell, ...words) {
  const text = [cell.dataset.cell, cell.dataset.shipName, ...words].filter(Boolean).join(", ");
  if (cell.firstChild.textContent !== text) cell.firstChild.textContent = text;
}

function giveTabStops() {
  for (const grid of document.querySelectorAll('[role="grid"]')) {
    if (grid.querySelector("[tabindex]")) continue;
    grid.querySelectorAll("[data-cell]").forEach((cell, index) => (cell.tabIndex = index ? -1 : 0));
  }
}

function neighbour(cell, key) {
  const cells = cellsOf(cell);
  const size = Math.sqrt(cells.length);
  const within = (value) => Math.max(0, Math.min(size - 1, value));
  const [down, right] = STEPS[key] ?? [0, key === "Home" ? -size : size];
  const index = cells.indexOf(cell);
  return cells[within(Math.floor(index / size) + down) * size + within((index % size) + right)];
}

document.addEventListener("keydown", (event) => {
  const cell = cellAt(event.target);
  if (!cell) return;
  if (event.key === "Enter" || event.key === " ") cell.click();
  else if (event.key in STEPS || ["Home", "End"].includes(event.key)) neighbour(cell, event.key).focus();
  else return;
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  const cell = cellAt(target);
  if (cell) cellsOf(cell).forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
});

// htmx gives the focus back only to an element with an id, which a cell has not.
let focused;
document.addEventListener("htmx:beforeSwap", () => (focused = cellAt(document.activeElement)));
document.addEventListener("htmx:afterSettle", () => {
  giveTabStops();
  if (focused?.isConnected === false) document.querySelector(`[tabindex][data-cell="${focused.dataset.cell}"]`)?.focus({ preventScroll: true });
});
giveTabStops();
