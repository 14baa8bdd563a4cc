// What the calls have done to a player's own fleet. The server works out the same for its record.

const FLEET_CELLS = 17;

// The number of the call that put the fleet out, or 0.
// `missed` are the sparing calls that were made while this fleet was disqualified.
export function outAt(game, cells, missed) {
  let hits = 0;
  for (const [index, cell] of game.calls.entries()) {
    if (!cells.has(cell)) continue;
    hits += 1;
    const number = index + 1;
    const isSpared = game.spared.includes(number) && !missed.includes(number) && hits < FLEET_CELLS;
    if (hits >= game.lives && !isSpared) return number;
  }
  return 0;
}

// One more than the number of fleets that outlasted that call. `out` counts those that each put out.
export function placeAfter(game, number) {
  return game.out.slice(number).reduce((sum, count) => sum + count, game.afloat + 1);
}

// Whether that call put out the last two or more fleets together.
export function isTieForFirst(game, number) {
  return placeAfter(game, number) === 1 && game.out[number - 1] > 1;
}

// For a fleet that is still afloat. One that was spared has one life, whatever its hits.
export function livesLeft(game, hits) {
  return Math.max(game.lives - hits, 1);
}

export function isShort(game) {
  return game.lives < FLEET_CELLS;
}
