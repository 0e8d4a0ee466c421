/**
 * Expects the last target again.
 * @param {number[]} targets
 */
export function guess(targets) {
  return targets.at(-1) ?? 33;
}
