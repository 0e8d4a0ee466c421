// Jellyfish keep to layers 9 to 11, and a breeder loses every fight. So this shark settles in the
// layer at either edge of its grounds, and does not breed while a jellyfish is next to it.

export const species = "shark";

export default class {
  /** @param {View} view */
  act(view) {
    if (view.z !== 8 && view.z !== 12) {
      const dz = view.z < 8 || view.z === 11 ? 1 : -1;
      // In `rps` a jellyfish plays Paper or Scissors, so Scissors is never worse than a tie.
      return view.at(0, 0, dz) === " " ? move(0, 0, dz, SCISSORS) : view.counter === 0 ? BREED : STAY;
    }
    if (view.counter > 0) return STAY;
    return view.at(0, 0, view.z === 8 ? 1 : -1) === "J" ? move(0, 0, 0, SCISSORS) : BREED;
  }
}
