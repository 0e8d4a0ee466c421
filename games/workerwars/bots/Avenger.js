// Uses the events. A shot gives away where it came from, and shooting needs no line of sight,
// so this bot fires straight back at an attacker that it cannot see.

/** Where an enemy is thought to be. @type {Cell | null} */
let suspect = null;
/** Whether the last shot is still waiting for its onHit, which a miss never sends. */
let unconfirmed = false;

/**
 * @param {State} state
 * @returns {Order}
 */
function decide({ player, fow }) {
  if (unconfirmed) suspect = null;
  suspect = fow.find(({ object }) => object !== "wall" && object.name !== player.name) ?? suspect;
  unconfirmed = suspect !== null && player.ap >= 2;
  if (suspect) return { action: "shoot", options: { x: suspect.x, y: suspect.y } };

  // Nobody about. A step at the start of a turn leaves points for a shot at whoever it reveals,
  // so take just that one towards the middle, and spend the rest looking round.
  const isAcross = Math.random() < 0.5;
  const dx = player.ap === 4 && isAcross ? Math.sign(4.5 - player.x) : 0;
  const dy = player.ap === 4 && !isAcross ? Math.sign(4.5 - player.y) : 0;
  return { action: "move", options: { x: player.x + dx, y: player.y + dy }, direction: (player.direction + 1) % 4 };
}

addEventListener("message", (event) => {
  /** @type {Message} */
  const message = JSON.parse(event.data);
  switch (message.call) {
    case "callback":
      postMessage(decide(message.arguments));
      break;
    case "onDamage":
      console.log(`${message.arguments.attacker} will pay for that`);
      suspect = message.arguments.from;
      unconfirmed = false;
      break;
    case "onHit":
      unconfirmed = false;
      break;
    case "onKill":
      suspect = null;
      break;
  }
});
