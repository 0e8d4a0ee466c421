// The global scope of a worker: messages, and timers on the virtual clock.

/**
 * @typedef {object} Host
 * @property {() => boolean} isAwaited Whether a message posted now would be the answer.
 * @property {(text: string) => void} post
 * @property {(time: number) => void} waitUntil
 *
 * @typedef {((event: object) => void) | {handleEvent: (event: object) => void}} Listener
 * @typedef {{due: number, period: number | null, run: () => void}} Timer
 */

const LONGEST_DELAY = 2 ** 31 - 1;
const MOST_TIMERS = 1000;

/** @param {Host} host */
export default function install(host) {
  const scope = /** @type {Record<string, unknown>} */ (globalThis);
  // A bot may replace these, as old scripts with their own JSON library do.
  const [now, stringify] = [performance.now, JSON.stringify];
  /** @type {Map<Listener, {once: boolean}>} */
  const listeners = new Map();
  /** @type {Map<number, Timer>} */
  const timers = new Map();
  let lastTimer = 0;

  /** @param {unknown} message */
  function asText(message) {
    try {
      return typeof message === "string" ? message : (stringify(message) ?? "undefined");
    } catch (error) {
      return `(${error})`;
    }
  }

  /** @type {(repeats: boolean) => (handler: unknown, delay?: unknown, ...rest: unknown[]) => number} */
  const timerSetter = (repeats) => (handler, delay, ...rest) => {
    if (timers.size >= MOST_TIMERS) throw new RangeError(`more than ${MOST_TIMERS} timers are pending`);
    // At least 1, so that a chain of timers cannot hold the clock still.
    const wait = Math.min(Math.max(Math.floor(Number(delay)) || 0, 1), LONGEST_DELAY);
    const run = () => (typeof handler === "function" ? handler.apply(scope, rest) : (0, eval)(String(handler)));
    timers.set(++lastTimer, { due: now() + wait, period: repeats ? wait : null, run });
    return lastTimer;
  };
  /** @param {number} id */
  const clearTimer = (id) => void timers.delete(id);

  /** @param {number} id */
  function runTimer(id) {
    const timer = timers.get(id);
    if (!timer) return;
    host.waitUntil(timer.due);
    if (timer.period === null) timers.delete(id);
    else timer.due = now() + timer.period;
    timer.run();
  }

  Object.assign(scope, {
    self: scope,
    onmessage: null,
    /** @param {unknown} message */
    postMessage(message) {
      if (host.isAwaited()) host.post(asText(message).toWellFormed());
    },
    /** @type {(type: string, listener: Listener, options?: {once?: boolean}) => void} */
    addEventListener(type, listener, options) {
      if (type === "message" && listener) listeners.set(listener, { once: Boolean(options?.once) });
    },
    /** @type {(type: string, listener: Listener) => void} */
    removeEventListener(type, listener) {
      if (type === "message") listeners.delete(listener);
    },
    setTimeout: timerSetter(false),
    setInterval: timerSetter(true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
  });

  return {
    /** @param {string} data */
    deliver(data) {
      const event = { type: "message", data, target: scope };
      if (typeof scope.onmessage === "function") scope.onmessage(event);
      if (listeners.size === 0) return;
      for (const [listener, { once }] of [...listeners]) {
        if (once) listeners.delete(listener);
        if (typeof listener === "function") listener.call(scope, event);
        else listener.handleEvent(event);
      }
    },
    runTimer,
    /** Runs the earliest timer, if it is due by `deadline`. @param {number} deadline */
    runTimerDueBy(deadline) {
      let [earliest, due] = [0, deadline + 1];
      for (const [id, timer] of timers) if (timer.due < due) [earliest, due] = [id, timer.due];
      runTimer(earliest);
      return earliest !== 0;
    },
    /** Earliest first. @param {boolean} withIntervals */
    pendingTimers(withIntervals) {
      if (timers.size === 0) return [];
      const pending = [...timers].filter(([, timer]) => withIntervals || timer.period === null);
      return pending.sort(([, a], [, b]) => a.due - b.due).map(([id]) => id);
    },
  };
}
