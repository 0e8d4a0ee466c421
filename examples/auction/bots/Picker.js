// Saves for the good lots.

onmessage = (event) => {
  const { worth, purse } = JSON.parse(event.data);
  postMessage(worth > 4 ? Math.min(purse, worth) : 0);
};
