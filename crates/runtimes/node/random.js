// Runs in the bot's realm. It is xoshiro256++ on 32-bit halves, and draws what `Rng::fraction` does.

/** @param {number[]} seed Its 32 bytes. */
export default function make(seed) {
  const state = new Int32Array(Uint8Array.from(seed).buffer);
  /** What the high half gains when two low halves are added. @type {(a: number, b: number) => number} */
  const carry = (a, b) => ((a & b) | ((a | b) & ~(a + b))) >>> 31;

  return function random() {
    const low0 = state[0], high0 = state[1], low1 = state[2], high1 = state[3], low3 = state[6], high3 = state[7];
    const sumLow = (low0 + low3) | 0, sumHigh = (high0 + high3 + carry(low0, low3)) | 0;
    const turnedLow = (sumLow << 23) | (sumHigh >>> 9), turnedHigh = (sumHigh << 23) | (sumLow >>> 9);
    const low = (turnedLow + low0) | 0, high = (turnedHigh + high0 + carry(turnedLow, low0)) | 0;

    const low2 = state[4] ^ low0, high2 = state[5] ^ high0, mixedLow = low3 ^ low1, mixedHigh = high3 ^ high1;
    state[0] = low0 ^ mixedLow;
    state[1] = high0 ^ mixedHigh;
    state[2] = low1 ^ low2;
    state[3] = high1 ^ high2;
    state[4] = low2 ^ (low1 << 17);
    state[5] = high2 ^ ((high1 << 17) | (low1 >>> 15));
    state[6] = (mixedHigh << 13) | (mixedLow >>> 19);
    state[7] = (mixedLow << 13) | (mixedHigh >>> 19);
    return ((high >>> 0) * 2 ** 21 + (low >>> 11)) / 2 ** 53;
  };
}
