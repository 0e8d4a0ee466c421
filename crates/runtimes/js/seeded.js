// Is loaded before a lone script that runs on Node, to seed `Math.random`. The generator is sfc32.

const seed = Number(Reflect.get(globalThis, "process").env.HILLTOP_SEED);
let [a, b, c, count] = [0, seed | 0, (seed / 2 ** 32) | 0, 1];

function next() {
  const sum = (a + b + count++) | 0;
  [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + sum) | 0];
  return sum >>> 0;
}

for (let round = 0; round < 12; round++) next();
Math.random = () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
