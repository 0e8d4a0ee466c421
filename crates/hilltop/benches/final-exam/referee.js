import { average } from "./helpers.js";

function shuffled(items) {
  const mixed = [];
  for (const item of items) mixed.splice(Math.floor(Math.random() * (mixed.length + 1)), 0, item);
  return mixed;
}

export function play(match) {
  const totals = match.bots.map(() => 0);
  let marks = match.bots.map(() => 100 * Math.random());
  for (let turn = 0; turn < match.options.turns; turn++) {
    const shown = shuffled(marks);
    marks = match.askAll(match.bots.map(() => [shown])).map((mark) => Math.min(Math.max(mark, 0), 100) || 0);
    const target = 0.8 * average(marks);
    marks.forEach((mark, seat) => (totals[seat] += Math.sqrt(mark * (100 - Math.abs(target - mark)))));
  }
  return totals;
}
