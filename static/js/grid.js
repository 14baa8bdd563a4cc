// Taps and keys on an interactive grid. It is one tab stop, and the arrow keys move within it.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const cellAt = (target) => target.closest?.('[role="gridcell"]');
const cellsOf = (cell) => [...cell.closest(".grid").querySelectorAll("[data-cell]")];

// Calls listener(cell, wasPointedAt) when a cell is tapped, or takes Enter or Space.
export function onCell(listener) {
  document.addEventListener("click", ({ target, detail }) => cellAt(target) && listener(cellAt(target), detail > 0));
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
