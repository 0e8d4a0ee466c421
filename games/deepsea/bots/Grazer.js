// The simplest way to live with nets: they fill layers 18 to 20, so this whale keeps below them.

export const species = "whale";

export default class {
  /** @param {View} view */
  act(view) {
    if (view.z < 16) return move(0, 0, 1);
    if (view.z > 17) return move(0, 0, -1);
    // The counter starts at 100, and an animal may breed once it has fallen to 0.
    return view.counter === 0 ? BREED : STAY;
  }
}
