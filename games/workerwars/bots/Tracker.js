// The strongest example. It keeps a map of where its rival may be, and plans each turn as a whole:
// how often to shoot, and where to end up. `hilltop tune` chose the numbers that are marked.

/** The chance that a rival stays where it is, at each of its steps. */
const STAYS = 0.8587; // tune 0.05..0.95
/** It takes the rival to be on a cell that has at least this chance. */
const SURE = 0.2357; // tune 0.2..1.0
/** The shots that it expects from a rival in range that does not see it: after a hit from there, and otherwise. */
const TOLD_SHOTS = 1.959; // tune 0.5..2.0
const HIDDEN_SHOTS = 1.014; // tune 0.0..2.0
/** The same from a rival that is out of range. */
const FAR_SHOTS = 0.722; // tune 0.0..1.5
/** What each of these is worth, in points of the rival's health. */
const OWN_HEALTH = 0.266; // tune 0.2..2.0
const TURN_AHEAD = 4.49; // tune 0.0..5.0
const IN_RANGE = 1.778; // tune -2.0..3.0
const DISTANCE = -0.454; // tune -0.5..0.5
/** How much it shuns the rival's range as it searches, against its wish to see. */
const SHYNESS = -0.252; // tune -0.5..1.5

const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const RANGE = 5;
/** A cell's number is its place in this list. */
const CELLS = Array.from({ length: 64 }, (_, cell) => ({ x: 1 + (cell % 8), y: 1 + (cell >> 3) }));
const ALL = [...CELLS.keys()];

/** @type {(cell: Cell) => number} */
const numberOf = ({ x, y }) => x - 1 + 8 * (y - 1);
/** For each two cells. @type {(measure: (dx: number, dy: number) => number) => number[][]} */
const table = (measure) => CELLS.map((from) => CELLS.map((to) => measure(to.x - from.x, to.y - from.y)));

const REACH = table((dx, dy) => Math.max(Math.abs(dx), Math.abs(dy)));
const WALK = table((dx, dy) => Math.abs(dx) + Math.abs(dy));
const TOWARDS = table((dx, dy) => (Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? 1 : 3) : dy > 0 ? 2 : 0));
/** By direction, whether one cell sees another. */
const SEES = STEPS.map(([fx, fy]) =>
  table((dx, dy) => {
    const ahead = dx * fx + dy * fy;
    return Number(Math.max(Math.abs(dx), Math.abs(dy)) <= 1 || (ahead <= RANGE && Math.abs(dx * fy + dy * fx) <= ahead));
  }),
);
const IN_SIGHT = SEES.map((rows) => rows.map((row) => ALL.filter((cell) => row[cell])));
const OUT_OF_RANGE = REACH.map((row) => ALL.filter((cell) => row[cell] > RANGE));
/** By the number of steps, the cells that a cell is within. The nearest come first. */
const WITHIN = [0, 1, 2, 3, 4].map((steps) => WALK.map((row) => ALL.filter((cell) => row[cell] <= steps).sort((a, b) => row[a] - row[b] || a - b)));

/** For each cell, the chance that the rival is there. @type {number[]} */
let chances = [];
const rival = { health: 12, direction: -1 };
let lastTurn = -1;
/** Where the hits since the last turn came from. @type {number[]} */
let attacks = [];
/** The cell of a shot that is not known to have hit. */
let aimedAt = -1;

/** @param {number} cell */
function locate(cell) {
  chances = new Array(64).fill(0);
  chances[cell] = 1;
}

/** Lets the rival take so many steps. @param {number} steps */
function spread(steps) {
  for (let step = 0; step < steps; step++) {
    const next = chances.map((chance) => chance * STAYS);
    for (let cell = 0; cell < 64; cell++) {
      if (chances[cell] === 0) continue;
      const near = WITHIN[1][cell];
      const share = (chances[cell] * (1 - STAYS)) / (near.length - 1);
      for (let index = 1; index < near.length; index++) next[near[index]] += share;
    }
    chances = next;
  }
}

/** Brings the map up to date, and gives the rivals in sight. @param {State} state */
function observe({ player, fow, turn }) {
  const me = numberOf(player);
  const seen = fow.flatMap(({ object, x, y }) =>
    object === "wall" || object.name === player.name ? [] : [{ cell: numberOf({ x, y }), health: object.life + object.shield, direction: object.direction }],
  );
  // In a duel the rival starts in the opposite corner.
  if (lastTurn < 0) locate(63 - me);
  if (aimedAt >= 0) chances[aimedAt] = 0;
  if (turn !== lastTurn && turn > 0 && seen.length === 0) {
    // Each hit has cost the rival two of its four points.
    if (attacks.length > 0) locate(attacks[attacks.length - 1]);
    spread(4 - 2 * Math.min(attacks.length, 2));
    [rival.health, rival.direction] = [Math.min(rival.health + 1, 12), -1];
  }
  [lastTurn, attacks, aimedAt] = [turn, [], -1];

  if (seen.length > 0) {
    const weakest = seen.reduce((best, other) => (other.health < best.health ? other : best));
    locate(weakest.cell);
    [rival.health, rival.direction] = [weakest.health, weakest.direction];
    return seen;
  }
  for (const cell of IN_SIGHT[player.direction][me]) chances[cell] = 0;
  const total = chances.reduce((sum, chance) => sum + chance);
  chances = total > 1e-6 ? chances.map((chance) => chance / total) : SEES[player.direction][me].map((sees) => (1 - sees) / 64);
  return seen;
}

/** Two shots a turn take 4 points, and the shield gives 1 back. @type {(health: number) => number} */
const turnsToKill = (health) => Math.max(1, Math.ceil((health - 1) / 3));

/** The first action of the best turn against a rival on `target`. @type {(state: State, target: number, others: {cell: number, direction: number}[]) => Order} */
function fight({ player }, target, others) {
  const me = numberOf(player);
  const facing = rival.direction < 0 ? TOWARDS[target][me] : rival.direction;
  let [best, bestEnd, shootsNow] = [-Infinity, me, false];
  for (let shots = player.ap >> 1; shots >= 0; shots--) {
    const left = rival.health - 2 * shots;
    for (const end of WITHIN[player.ap - 2 * shots][me]) {
      const reach = REACH[end][target];
      // It shoots first if it can, as a hit tells the rival where it came from.
      const shootsFirst = shots > 0 && REACH[me][target] <= RANGE;
      if (reach === 0 || (shots > 0 && !shootsFirst && reach > RANGE)) continue;
      const isTold = shots > 0 && (!shootsFirst || end === me);
      let taken = reach > RANGE ? FAR_SHOTS : SEES[facing][target][end] ? 2 : isTold ? TOLD_SHOTS : HIDDEN_SHOTS;
      for (const other of others) taken += SEES[other.direction][other.cell][end];
      const health = player.life + player.shield - 2 * taken;
      const race = health <= 0 ? -5 : turnsToKill(health + 1) - turnsToKill(left + 1);
      const worth = left <= 0 ? 1000 : OWN_HEALTH * health - left + TURN_AHEAD * race + (reach <= RANGE ? IN_RANGE : 0) + DISTANCE * reach;
      if (worth > best) [best, bestEnd, shootsNow] = [worth, end, shootsFirst];
    }
  }
  if (shootsNow) {
    aimedAt = target;
    return { action: "shoot", options: CELLS[target], direction: TOWARDS[me][target] };
  }
  const next = WITHIN[1][me].find((cell) => cell !== target && WALK[cell][bestEnd] < WALK[me][bestEnd]) ?? me;
  return { action: "move", options: CELLS[next], direction: TOWARDS[next][target] };
}

/** The step and the turn of the head that are likeliest to show the rival. @type {(state: State) => Order} */
function search({ player }) {
  let [best, order] = [-Infinity, { options: CELLS[0], direction: 0 }];
  for (const cell of WITHIN[1][numberOf(player)]) {
    let safety = 0;
    for (const far of OUT_OF_RANGE[cell]) safety += SHYNESS * chances[far];
    for (let direction = 0; direction < 4; direction++) {
      // A little chance keeps two trackers from circling each other for ever.
      let worth = safety + 0.02 * Math.random();
      for (const shown of IN_SIGHT[direction][cell]) worth += chances[shown];
      if (worth > best) [best, order] = [worth, { options: CELLS[cell], direction }];
    }
  }
  return { action: "move", ...order };
}

onmessage = (event) => {
  /** @type {Message} */
  const message = JSON.parse(event.data);
  if (message.call === "onDamage") attacks.push(numberOf(message.arguments.from));
  if (message.call === "onKill") [chances, rival.health] = [chances.fill(0), 12];
  if (message.call === "onHit") {
    locate(aimedAt);
    [aimedAt, rival.health] = [-1, Math.max(rival.health - 2, 1)];
  }
  if (message.call === "callback") {
    const state = message.arguments;
    const seen = observe(state);
    const chance = Math.max(...chances);
    const target = chances.indexOf(chance);
    postMessage(chance >= SURE ? fight(state, target, seen.filter(({ cell }) => cell !== target)) : search(state));
  }
};
