// The strongest whale. It dodges the nets, and takes any free cell to get home. One that is born below the grounds and
// finds no way in sinks into open water, since every living animal scores, wherever it is.
// `hilltop tune` chose the numbers that are marked.

export const species = "whale";

/** It gives up and sinks after so many turns at the edge of the grounds. */
const PATIENCE = 13; // tune 1..30
/** Up to this age it swims on through its grounds, to where there may be more room. */
const ROAMING_AGE = 1; // tune 0..99
/** It sinks no lower. */
const FLOOR = 13; // tune 0..13

/** By layer. All in a layer swim one way, so no two of them aim at one cell. */
const COURSES = [[1, 0], [0, 1], [-1, 1], [-1, 0], [1, 0]];

export default class {
  waited = 0;

  /** @param {View} view */
  act(view) {
    const z = view.z;
    if (this.waited >= PATIENCE) return z > FLOOR && view.at(0, 0, -1) === " " ? move(0, 0, -1) : STAY;
    if (z < 16) {
      // Straight up comes first, as no other whale aims there.
      for (let cell = 4; cell < 13; cell++) {
        const dx = (cell % 3) - 1, dy = Math.floor((cell % 9) / 3) - 1;
        if (view.at(dx, dy, 1) === " ") return move(dx, dy, 1);
      }
      if (z === 15) this.waited++;
      return STAY;
    }
    if (z >= 18) {
      // A net moves along y, and things that swap cells do not meet.
      if (view.at(0, 1, 0) === "N") return move(0, 1, 0);
      if (view.at(0, -1, 0) === "N") return move(0, -1, 0);
    }
    if (view.counter === 0) return BREED;
    const course = COURSES[z - 16];
    return view.age <= ROAMING_AGE && view.at(course[0], course[1], 0) === " " ? move(course[0], course[1], 0) : STAY;
  }
}
