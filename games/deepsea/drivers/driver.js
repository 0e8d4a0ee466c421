// Gives a Deep Sea module its globals, and calls it for each animal of a batch.

/**
 * @typedef {object} Host
 * @property {(thrown: unknown) => boolean} exception Counts a fault, and says whether to go on.
 * @property {(cause: string) => void} invalid Counts a fault.
 *
 * @typedef {{act: (view: object) => unknown, dash?: (view: object) => unknown}} Mind
 */

// A decision is a step from 0 to 26, plus 27 times an action. So each action alone means staying.
const [ROCK, PAPER, SCISSORS, BREED] = [13, 40, 67, 94];
const LETTERS = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));

/** @type {(dx: number, dy: number, dz: number, action?: number) => number} */
function move(dx, dy, dz, action = ROCK) {
  if ((dx === 0 || dx === 1 || dx === -1) && (dy === 0 || dy === 1 || dy === -1) && (dz === 0 || dz === 1 || dz === -1)) {
    if (action === ROCK || action === PAPER || action === SCISSORS || action === BREED) return action + dx + 3 * dy + 9 * dz;
    if (action === 0 || action === 1 || action === 2 || action === 3) return ROCK + 27 * action + dx + 3 * dy + 9 * dz;
    throw new RangeError("the action of move() must be ROCK, PAPER, SCISSORS or BREED");
  }
  throw new RangeError(`each step of move() must be -1, 0 or 1, not ${dx}, ${dy}, ${dz}`);
}

/** @type {(host: Host, Animal: new () => Mind) => (bytes: Uint8Array, answer: Uint8Array) => number} */
function makeHandler({ exception, invalid }, Animal) {
  /** By id. @type {(Mind | undefined)[]} */
  const minds = [];
  /** @type {Uint8Array} */
  let cells = new Uint8Array();
  let [centre, sight, side, area] = [0, 0, 0, 0];

  /** @type {(dx: number, dy: number, dz: number) => string} */
  function at(dx, dy, dz) {
    if (dx > sight || dx < -sight || dy > sight || dy < -sight || dz > sight || dz < -sight) return "?";
    return LETTERS[cells[centre + dx + side * dy + area * dz]] ?? "?";
  }
  // One view serves every animal, so that nothing is allocated for each.
  const view = { size: 0, z: 0, age: 0, counter: 0, blind: false, at };

  return (bytes, answer) => {
    const words = new Uint32Array(bytes.buffer);
    const [isDash, width, count, firstRecord] = [bytes[0] === 0, bytes[2], words[2], 4 + words[3]];
    for (let dead = 4; dead < firstRecord; dead++) if (words[dead] < minds.length) minds[words[dead]] = undefined;
    [cells, sight, side, view.size] = [bytes, bytes[1], 2 * bytes[1] + 1, words[1]];
    area = side * side;
    const toCentre = 12 + (area * side - 1) / 2;

    // Variables declared out here, and local copies, make the loop quicker in QuickJS.
    var [known, seen, isAnswered, mind, facts, decision] = [minds, view, !isDash, minds[0], 0, /** @type {unknown} */ (0)];
    for (var index = 0, word = firstRecord, stride = width / 4; index < count; index++, word += stride) {
      try {
        mind = known[words[word]] ?? (known[words[word]] = new Animal());
        facts = words[word + 2];
        seen.z = facts & 255;
        seen.counter = (facts >> 8) & 255;
        seen.blind = facts > 65535;
        seen.age = words[word + 1];
        centre = (word << 2) + toCentre;
        if (!isDash) decision = mind.act(seen);
        else if (mind.dash) (isAnswered = true), (decision = mind.dash(seen));
        else decision = ROCK;
        if (typeof decision === "number" && (decision & 127) === decision && decision < 108) {
          answer[index] = decision;
          continue;
        }
        invalid(`${isDash ? "dash" : "act"}() returned ${String(decision).slice(0, 100).toWellFormed()}, which is not a decision`);
      } catch (thrown) {
        isAnswered = true;
        if (!exception(thrown)) throw thrown;
      }
      answer[index] = ROCK;
    }
    // An empty answer says that this entry never dashes.
    return isAnswered ? count : 0;
  };
}

/** @param {Host} host */
export default function install(host) {
  Object.assign(globalThis, { move, ROCK, PAPER, SCISSORS, BREED, STAY: ROCK });
  return (/** @type {{default?: unknown}} */ entry) => {
    if (typeof entry.default !== "function") throw new TypeError("the module must `export default` a class with an act() method");
    return makeHandler(host, /** @type {new () => Mind} */ (entry.default));
  };
}
