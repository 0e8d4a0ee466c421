// Bids all that it has, whatever is offered.

onmessage = (event) => postMessage(JSON.parse(event.data).purse);
