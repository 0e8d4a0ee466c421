// What a JavaScript referee is given. Each method sends the host a command, and waits for its result.

const [CALL, CALL_ALL, REJECT, SHOW, END] = [0, 1, 2, 3, 4];
const [ASK, HAS, CREATE, TELL] = [0, 1, 2, 3];

/** @typedef {{function: string, names: string[], options: object, isFilmed: boolean}} FirstMessage */

/**
 * @param {(what: number, name: string, values: unknown[]) => unknown} callReferee
 * @param {(command: unknown[]) => any} exchange
 */
export default function drive(callReferee, exchange) {
  /** @param {FirstMessage} message */
  return ({ function: main, names, options, isFilmed }) => {
    let turn = 0;

    /** @type {(name: string, seat: number) => {fault: string | null}} */
    function makeBot(name, seat) {
      /** @type {(what: number, name: unknown, values: unknown[]) => any} */
      function send(what, name, values) {
        if (typeof name !== "string") throw new TypeError("the name of a bot's function must be a string");
        const result = exchange([CALL, turn, seat, [what, name, values]]);
        bot.fault = result[1];
        return result[0];
      }
      /** @type {Map<string, boolean>} */
      const known = new Map();
      const bot = {
        name,
        seat,
        fault: /** @type {string | null} */ (null),
        ask: (/** @type {unknown[]} */ ...values) => send(ASK, main, values),
        call: (/** @type {string} */ name, /** @type {unknown[]} */ ...values) => send(ASK, name, values),
        tell: (/** @type {unknown[]} */ ...values) => void send(TELL, main, values),
        /** @param {unknown[]} values */
        create(...values) {
          known.clear();
          send(CREATE, main, values);
        },
        /** @param {string} name */
        has(name) {
          if (!known.has(name)) {
            const fault = bot.fault;
            known.set(name, send(HAS, name, []) === true);
            bot.fault = fault;
          }
          return known.get(name);
        },
        reject(reason = "the referee rejected its answer") {
          exchange([REJECT, turn, seat, String(reason).slice(0, 2000)]);
          bot.fault = "invalid_reply";
        },
      };
      return bot;
    }

    const bots = names.map(makeBot);
    const match = {
      bots: [...bots],
      options,
      /** @param {(unknown[] | null)[]} argumentsBySeat */
      askAll(argumentsBySeat) {
        if (!Array.isArray(argumentsBySeat) || argumentsBySeat.length !== bots.length) {
          throw new TypeError(`askAll takes a list with an item for each of the ${bots.length} seats`);
        }
        const calls = [];
        for (const values of argumentsBySeat) {
          if (values != null && !Array.isArray(values)) throw new TypeError("each item for askAll is a list of arguments, or null");
          calls.push(values == null ? null : [ASK, main, values]);
        }
        const results = exchange([CALL_ALL, turn, calls]);
        for (let seat = 0; seat < bots.length; seat++) {
          bots[seat].fault = results[seat][1];
          results[seat] = results[seat][0];
        }
        return results;
      },
      /** @param {unknown} value */
      show(value) {
        try {
          if (isFilmed) exchange([SHOW, turn, value]);
        } catch (error) {
          // Only a filmed match could fail here, and it must end as the others do.
          exchange([SHOW, turn, String(error)]);
        }
        turn++;
      },
    };
    const scores = callReferee(ASK, "play", [match]);
    return scores instanceof Promise ? scores.then((scores) => [END, turn, scores]) : [END, turn, scores];
  };
}
