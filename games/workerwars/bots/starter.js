// A Web Worker Wars bot. It shoots whoever it sees, and otherwise wanders.
// It is sent { player: { name, x, y, direction, life, shield, ap }, fow: [{ x, y, object }], turn, size }.
// Replays and `hilltop play` show what it writes with console.log.

/// <reference path="workerwars.d.ts" />

/** Up, right, down and left: the directions 0 to 3. */
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/**
 * Chooses one action. A turn has 4 action points: a move costs 1, a shot 2.
 * @param {State} state
 * @returns {Order}
 */
function decide({ player, fow }) {
  const enemy = fow.find(({ object }) => object !== "wall" && object.name !== player.name);
  if (enemy && player.ap >= 2) {
    return { action: "shoot", options: { x: enemy.x, y: enemy.y } };
  }
  const direction = Math.floor(Math.random() * 4);
  const [dx, dy] = STEPS[direction];
  return { action: "move", options: { x: player.x + dx, y: player.y + dy }, direction };
}

onmessage = (event) => {
  const message = JSON.parse(event.data);
  // The other calls need no answer: onAfterMove, onHit, onDamage, onKill and onDead.
  if (message.call === "callback") postMessage(decide(message.arguments));
};
