// The strongest example. It remembers where its enemy was, and counts the shots that each side
// still needs. When it is ahead in that race it fires twice a turn. When it is behind, it fires
// once and steps out of sight, or runs, while its shield comes back.

const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const RANGE = 5;

/** The enemy as last known. @type {(Cell & {health: number, direction: number, turn: number}) | null} */
let enemy = null;
/** Where the last shot that hit this bot came from. @type {Cell | null} */
let attacker = null;
let unconfirmed = false;

/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));

/** @type {(viewer: Cell, direction: number, cell: Cell) => boolean} */
function sees(viewer, direction, cell) {
  const [dx, dy] = [cell.x - viewer.x, cell.y - viewer.y];
  const [fx, fy] = STEPS[direction];
  const ahead = dx * fx + dy * fy;
  return distance(viewer, cell) <= 1 || (ahead <= RANGE && Math.abs(dx * fy + dy * fx) <= ahead);
}

/** @type {(from: Cell, to: Cell) => number} */
function towards(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? 1 : 3;
  return dy > 0 ? 2 : 0;
}

/** The cell itself, and the free ones next to it. @type {(cell: Cell) => Cell[]} */
function reachable(cell) {
  const cells = [[0, 0], ...STEPS].map(([dx, dy]) => ({ x: cell.x + dx, y: cell.y + dy }));
  return cells.filter((next) => Math.min(next.x, next.y) >= 1 && Math.max(next.x, next.y) <= 8 && !(enemy && distance(next, enemy) === 0));
}

/** The first step of the best walk of `steps` steps. @type {(from: Cell, steps: number, worth: (cell: Cell) => number) => [Cell, number]} */
function bestStep(from, steps, worth) {
  /** @type {[Cell, number][]} */
  const walks = reachable(from).map((cell) => [cell, steps > 1 ? bestStep(cell, steps - 1, worth)[1] + worth(cell) / 100 : worth(cell)]);
  return walks.reduce((best, walk) => (walk[1] > best[1] ? walk : best));
}

/** @param {State} state */
function observe({ player, fow, turn }) {
  if (unconfirmed || (enemy && enemy.turn !== turn)) enemy = null;
  if (attacker) enemy = { ...attacker, health: 12, direction: towards(attacker, player), turn };
  attacker = null;
  unconfirmed = false;
  let weakest = Infinity;
  for (const { x, y, object } of fow) {
    if (object === "wall" || object.name === player.name || object.life + object.shield >= weakest) continue;
    weakest = object.life + object.shield;
    enemy = { x, y, health: weakest, direction: object.direction, turn };
  }
}

/** @type {(state: State) => Order} */
function decide({ player }) {
  const target = enemy;
  if (!target) {
    // It steps only while it would still have points to deal with whoever the step reveals.
    const inwards = bestStep(player, 1, (cell) => Math.random() - Math.abs(cell.x - 4.5) - Math.abs(cell.y - 4.5))[0];
    const options = player.ap === 4 && Math.random() < 0.3 ? inwards : { x: player.x, y: player.y };
    return { action: "move", options, direction: (player.direction + 1) % 4 };
  }

  // A turn of two shots takes 4, and a shield gives 1 back each round.
  /** @type {(health: number) => number} */
  const turnsToKill = (health) => Math.max(1, Math.ceil((health - 1) / 3));
  const left = target.health - 2 * Math.floor(player.ap / 2);
  const winsTheRace = left <= 0 || turnsToKill(left + 1) < turnsToKill(player.life + player.shield);
  /** @type {(cell: Cell) => number} */
  const safety = (cell) => distance(cell, target) + (distance(cell, target) > RANGE ? 20 : 0) + (sees(target, target.direction, cell) ? 0 : 10);
  const canSlipAway = player.ap === 4 && bestStep(player, 2, safety)[1] >= 10;

  if (player.ap >= 2 && distance(player, target) <= RANGE && (winsTheRace || canSlipAway)) {
    unconfirmed = true;
    return { action: "shoot", options: { x: target.x, y: target.y }, direction: towards(player, target) };
  }
  const [options] = bestStep(player, player.ap, safety);
  return { action: "move", options, direction: towards(options, target) };
}

onmessage = (event) => {
  /** @type {Message} */
  const message = JSON.parse(event.data);
  if (message.call === "onDamage") attacker = message.arguments.from;
  if (message.call === "onHit") unconfirmed = false;
  if (message.call === "onKill") enemy = null;
  if (message.call === "callback") {
    observe(message.arguments);
    postMessage(decide(message.arguments));
  }
};
