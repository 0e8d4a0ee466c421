// The strongest squid. It steers round jellyfish on its way home, and its young spread through the grounds. One
// that is born above them and finds no way in rises as far as it can, and holds a cell that a rival would have had.
// `hilltop tune` chose the numbers that are marked.

export const species = "squid";

/** It gives up and rises after so many turns at the edge of the grounds. */
const PATIENCE = 7; // tune 1..30
/** Up to this age it swims on through its grounds, to where there may be more room. */
const ROAMING_AGE = 6; // tune 0..99
/** It rises no higher. */
const CEILING = 20; // tune 7..20

/** By layer. All in a layer swim one way, so no two of them aim at one cell. */
const COURSES = [[1, 0], [0, 1], [-1, 1], [0, -1], [-1, 0]];

/** Whether a jellyfish is next to the cell below (dx, dy). @type {(view: View, dx: number, dy: number) => boolean} */
function isNearJellyfish(view, dx, dy) {
  for (let cell = 0; cell < 27; cell++) {
    if (view.at(dx + (cell % 3) - 1, dy + (Math.floor(cell / 3) % 3) - 1, -Math.floor(cell / 9)) === "J") return true;
  }
  return false;
}

export default class {
  waited = 0;

  /** @param {View} view */
  act(view) {
    const z = view.z;
    if (this.waited >= PATIENCE) return z < CEILING && view.at(0, 0, 1) === " " ? move(0, 0, 1) : STAY;
    if (z > 4) {
      // Straight down comes first, as no other squid aims there.
      for (let cell = 4; cell < 13; cell++) {
        const dx = (cell % 3) - 1, dy = Math.floor((cell % 9) / 3) - 1;
        if (view.at(dx, dy, -1) === " " && (z < 9 || !isNearJellyfish(view, dx, dy))) return move(dx, dy, -1);
      }
      if (z === 5) this.waited++;
      return STAY;
    }
    if (view.counter === 0) return BREED;
    const course = COURSES[z];
    return view.age <= ROAMING_AGE && view.at(course[0], course[1], 0) === " " ? move(course[0], course[1], 0) : STAY;
  }
}
