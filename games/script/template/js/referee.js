/// <reference path="hilltop.d.ts" />

/** @type {Record<string, string>} */
const BEATS = { rock: "scissors", paper: "rock", scissors: "paper" };

/**
 * Plays one match, and returns a score for each seat.
 * @param {Match} match
 */
export function play(match) {
  const scores = [0, 0];
  /** @type {string[][]} */
  const history = [[], []];
  for (let turn = 0; turn < match.options.turns; turn++) {
    const answers = match.askAll([
      [history[0], history[1]],
      [history[1], history[0]],
    ]);
    const throws = answers.map((answer, seat) => checked(answer, match.bots[seat]));
    for (const seat of [0, 1]) {
      const [own, other] = [throws[seat], throws[1 - seat]];
      if (own !== "nothing" && (other === "nothing" || BEATS[own] === other)) scores[seat] += 1;
      history[seat].push(own);
    }
    match.show({ throws, scores });
  }
  return scores;
}

/**
 * A bot can answer anything at all, so check each answer before you use it.
 * @param {any} answer
 * @param {Bot} bot
 */
function checked(answer, bot) {
  if (Object.keys(BEATS).includes(answer)) return answer;
  if (!bot.fault) bot.reject("it must return rock, paper or scissors");
  return "nothing";
}
