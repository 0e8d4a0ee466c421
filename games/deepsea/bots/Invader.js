// The strongest shark. It spreads through its grounds with the dash, which is always safe. A newborn that finds no
// way into them leaves, up or down, and attacks the whales and squid in its way. An animal that is breeding loses
// every fight, and one at home loses two in three. `hilltop tune` chose the numbers that are marked.

export const species = "shark";

/** It gives up and leaves after so many turns at the edge of the grounds. */
const PATIENCE = 12; // tune 1..30
/** It rises no higher but to attack, as nets sweep the top three layers. */
const CEILING = 16; // tune 16..20
/** How many other courses it tries in a turn when its own is blocked. */
const TRIES = 6; // tune 0..6

export default class {
  waited = 0;
  dx = Math.random() < 0.5 ? 1 : -1;
  dy = Math.floor(Math.random() * 3) - 1;

  /** @param {View} view */
  dash(view) {
    const z = view.z, outwards = z > 10 ? 1 : -1;
    if (this.waited >= PATIENCE) return z < CEILING ? move(0, 0, outwards) : STAY;
    const dz = z >= 8 && z <= 12 ? 0 : -outwards;
    for (let tries = 0; tries < TRIES && view.at(this.dx, this.dy, dz) !== " "; tries++) {
      const course = Math.floor(Math.random() * 9);
      this.dx = (course % 3) - 1;
      this.dy = Math.floor(course / 3) - 1;
    }
    return move(this.dx, this.dy, dz);
  }

  /** @param {View} view */
  act(view) {
    const z = view.z, outwards = z > 10 ? 1 : -1;
    if (z >= 8 && z <= 12) return view.counter === 0 ? BREED : STAY;
    // All go straight, so no two of them aim at one cell.
    if (this.waited >= PATIENCE) {
      const ahead = view.at(0, 0, outwards);
      return ahead === "W" || ahead === "Q" ? move(0, 0, outwards, PAPER) : STAY;
    }
    if (view.at(0, 0, -outwards) === " ") return move(0, 0, -outwards);
    if (z === 7 || z === 13) this.waited++;
    return STAY;
  }
}
