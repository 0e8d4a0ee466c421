// Lives among the nets, where there is more room. A net only ever moves along y, so one that is
// north or south may be coming, and a step towards it, or down, passes it by.

export const species = "whale";

export default class {
  /** @param {View} view */
  act(view) {
    if (view.z < 16) return move(0, 0, 1);
    if (view.z >= 18) {
      // Things that swap cells do not meet.
      if (view.at(0, 1, 0) === "N") return view.z === 18 && view.at(0, 0, -1) === " " ? move(0, 0, -1) : move(0, 1, 0);
      if (view.at(0, -1, 0) === "N") return view.z === 18 && view.at(0, 0, -1) === " " ? move(0, 0, -1) : move(0, -1, 0);
    }
    return view.counter === 0 ? BREED : STAY;
  }
}
