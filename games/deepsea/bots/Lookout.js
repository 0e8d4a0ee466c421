// Uses the squid's long sight. On the way down it sees jellyfish two cells off, and steers round
// them before they can sting. At home, the young swim towards open water two cells away.

export const species = "squid";

const SIDES = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/** Whether a jellyfish would be next to the cell below (dx, dy). @type {(view: View, dx: number, dy: number) => boolean} */
function isRisky(view, dx, dy) {
  for (let y = dy - 1; y <= dy + 1; y++) {
    for (let x = dx - 1; x <= dx + 1; x++) if (view.at(x, y, -1) === "J" || view.at(x, y, -2) === "J") return true;
  }
  return view.at(dx, dy, -1) !== " ";
}

export default class {
  side = SIDES[Math.floor(Math.random() * 4)];

  /** @param {View} view */
  act(view) {
    if (view.z > 4) {
      const way = [[0, 0], ...SIDES].find(([dx, dy]) => !isRisky(view, dx, dy));
      return way ? move(way[0], way[1], -1) : STAY;
    }
    if (view.counter === 0) return BREED;
    if (view.age > 20) return STAY;
    const dx = this.side[0];
    const dy = this.side[1];
    return view.at(dx, dy, 0) === " " && view.at(2 * dx, 2 * dy, 0) === " " ? move(dx, dy, 0) : STAY;
  }
}
