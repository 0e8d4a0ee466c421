const STEPS = new Map([["N", [0, -1]], ["E", [1, 0]], ["S", [0, 1]], ["W", [-1, 0]]]);

/** @param {Match} match */
export function play(match) {
  const { size, rocks } = match.options;
  // A cell is ".", "#" for a rock, or the number of the seat that left a wall there.
  const grid = Array.from({ length: size }, () => Array(size).fill("."));
  /** Everything is placed in pairs, so that neither side is better off. @param {string[]} marks */
  function placePair(marks) {
    const [x, y] = [Math.floor(Math.random() * Math.floor(size / 2)), Math.floor(Math.random() * size)];
    const cells = [[x, y], [size - 1 - x, size - 1 - y]];
    if (Math.random() < 0.5) cells.reverse();
    cells.forEach(([x, y], index) => (grid[y][x] = marks[index]));
    return cells;
  }
  for (let pair = 0; pair < rocks; pair++) placePair(["#", "#"]);
  let heads = placePair(["0", "1"]);

  /** @param {number} seat */
  function rowsFor(seat) {
    const rows = grid.map((row) => row.map((cell) => /** @type {string} */ (cell === "." ? "." : "#")));
    heads.forEach(([x, y], owner) => (rows[y][x] = owner === seat ? "A" : "B"));
    return rows.map((row) => row.join(""));
  }

  for (;;) {
    const answers = match.askAll([0, 1].map((seat) => [size, ...rowsFor(seat)]));
    heads = heads.map(([x, y], seat) => {
      const step = STEPS.get(answers[seat]?.trim());
      if (!step && !match.bots[seat].fault) match.bots[seat].reject("it must print N, E, S or W");
      return step ? [x + step[0], y + step[1]] : [x, y];
    });
    const collide = String(heads[0]) === String(heads[1]);
    const crashed = heads.map(([x, y]) => collide || grid[y]?.[x] !== ".");
    heads.forEach(([x, y], seat) => crashed[seat] || (grid[y][x] = String(seat)));
    match.show({ grid: grid.map((row) => row.join("")), heads, crashed });
    if (crashed[0] && crashed[1]) return [0.5, 0.5];
    if (crashed[0] || crashed[1]) return crashed.map((hasCrashed) => (hasCrashed ? 0 : 1));
  }
}
