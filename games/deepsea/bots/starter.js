// A Deep Sea bot. Replays and `hilltop play` show what it writes with console.log.

/// <reference path="deepsea.d.ts" />

/** "whale" breeds in layers 16 to 20, "shark" in 8 to 12, and "squid" in 0 to 4. */
export const species = "shark";

/** There is one instance for each animal. */
export default class {
  /**
   * Only sharks may have this: an extra step, into an empty cell.
   * @param {View} view
   */
  dash(view) {
    return move(0, 0, view.z < 8 ? 1 : view.z > 12 ? -1 : 0);
  }

  /** @param {View} view */
  act(view) {
    const dz = view.z < 8 ? 1 : view.z > 12 ? -1 : 0;
    if (dz !== 0) return view.at(0, 0, dz) === " " ? move(0, 0, dz) : move(1, 0, dz, PAPER);
    return view.counter === 0 ? BREED : STAY;
  }
}
