// Never leaves its cell. It shoots whoever it sees, and looks another way now and then.

onmessage = (event) => {
  /** @type {Message} */
  const message = JSON.parse(event.data);
  if (message.call !== "callback") return;
  const { player, fow } = message.arguments;

  // `fow` holds walls and bots, this one too.
  const enemy = fow.find(({ object }) => object !== "wall" && object.name !== player.name);
  if (enemy) {
    postMessage({ action: "shoot", options: { x: enemy.x, y: enemy.y } });
  } else {
    // Turning comes free with an action, and a move to the bot's own cell is the cheapest one.
    const direction = Math.random() < 0.05 ? Math.floor(Math.random() * 4) : player.direction;
    postMessage({ action: "move", options: { x: player.x, y: player.y }, direction });
  }
};
