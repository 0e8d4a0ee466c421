// Moves a little towards each target.
export default class Cautious {
  estimate = 50;

  /** @param {number[]} targets */
  guess(targets) {
    this.estimate += ((targets.at(-1) ?? this.estimate) - this.estimate) / 4;
    return this.estimate;
  }
}
