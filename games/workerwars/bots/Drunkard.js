// The weakest example: it staggers about, and shoots only at a bot that it bumps into.

/** Up, right, down and left: the directions 0 to 3. */
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

// Every message is a JSON string. Only "callback" wants an answer.
onmessage = (event) => {
  /** @type {Message} */
  const message = JSON.parse(event.data);
  if (message.call !== "callback") return;
  const { player, fow } = message.arguments;

  // Math.random is seeded, so a match can be played again exactly.
  const direction = Math.floor(Math.random() * 4);
  const options = { x: player.x + STEPS[direction][0], y: player.y + STEPS[direction][1] };
  const bumps = fow.some(({ x, y, object }) => x === options.x && y === options.y && object !== "wall");
  postMessage({ action: bumps ? "shoot" : "move", options, direction });
};
