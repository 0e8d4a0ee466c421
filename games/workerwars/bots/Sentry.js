// Never leaves its cell. It looks round, and fires once a turn at whoever it sees.

onmessage = (event) => {
  /** @type {Message} */
  const message = JSON.parse(event.data);
  if (message.call !== "callback") return;
  const { player, fow } = message.arguments;

  // `fow` holds walls and bots, this one too.
  const enemy = fow.find(({ object }) => object !== "wall" && object.name !== player.name);
  if (enemy && player.ap > 2) {
    postMessage({ action: "shoot", options: { x: enemy.x, y: enemy.y } });
  } else {
    // Turning comes free with an action, and a move to the bot's own cell is the cheapest one.
    const direction = enemy ? player.direction : (player.direction + 1) % 4;
    postMessage({ action: "move", options: { x: player.x, y: player.y }, direction });
  }
};
