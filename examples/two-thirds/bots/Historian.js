// Expects the average of the targets so far.
({
  /** @param {number[]} targets */
  guess(targets) {
    return targets.length > 0 ? average(targets) : 33;
  },
});
