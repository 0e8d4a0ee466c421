// Uses the dash, which does not count as moving: it can find an empty cell and still breed in
// the same turn. It spreads out faster than a shark that has to choose.

export const species = "shark";

export default class {
  // Each animal is its own instance, so it can have a course of its own.
  dx = Math.random() < 0.5 ? 1 : -1;
  dy = Math.floor(Math.random() * 3) - 1;
  course = move(this.dx, this.dy, 0);

  /** A dash into a cell that is not empty is ignored, so it is always safe. @param {View} view */
  dash(view) {
    if (view.z < 8) return move(0, 0, 1);
    return view.z > 12 ? move(0, 0, -1) : this.course;
  }

  /** @param {View} view */
  act(view) {
    if (view.z < 8) return view.at(0, 0, 1) === " " ? move(0, 0, 1) : STAY;
    if (view.z > 12) return view.at(0, 0, -1) === " " ? move(0, 0, -1) : STAY;
    return view.counter === 0 ? BREED : STAY;
  }
}
