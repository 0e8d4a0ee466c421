import { average } from "./helpers.js";

const MOST = 100;

/** @param {Match} match */
export function play(match) {
  const scores = match.bots.map(() => 0);
  /** @type {number[]} */
  const targets = [];
  for (let turn = 0; turn < match.options.turns; turn++) {
    const guesses = match.askAll(match.bots.map(() => [targets])).map((guess, seat) => checked(guess, match.bots[seat]));
    const target = (2 / 3) * average([...guesses.filter((guess) => guess !== null), MOST * Math.random()]);
    guesses.forEach((guess, seat) => (scores[seat] += guess === null ? MOST : Math.abs(guess - target)));
    targets.push(target);
    match.show({ target, guess: guesses, scores });
  }
  return scores;
}

/** @type {(guess: unknown, bot: Bot) => number | null} */
function checked(guess, bot) {
  if (typeof guess === "number" && guess >= 0 && guess <= MOST) return guess;
  if (!bot.fault) bot.reject(`it must return a number from 0 to ${MOST}`);
  return null;
}
