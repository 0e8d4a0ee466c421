// Shrimp walk on layer 0 and blind whatever is near. This squid keeps off the floor, and when it
// cannot see, it does not risk breeding, since a breeder loses every fight.

export const species = "squid";

export default class {
  /** @param {View} view */
  act(view) {
    if (view.z > 4) return move(0, 0, -1);
    if (view.z === 0) return view.at(0, 0, 1) === " " ? move(0, 0, 1) : STAY;
    return view.counter === 0 && !view.blind ? BREED : STAY;
  }
}
