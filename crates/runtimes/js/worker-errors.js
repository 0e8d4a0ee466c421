// Adds `onerror`, the `error` event and `close` to the scope that worker.js has made.

/**
 * @typedef {((event: object) => void) | {handleEvent: (event: object) => void}} Listener
 * @typedef {(type: string, listener: Listener, options?: object) => void} Subscribe
 * @typedef {{addEventListener: Subscribe, removeEventListener: Subscribe, onerror: unknown, close: unknown}} Scope
 */

/** @param {Record<string, Function>} controls What the host calls. */
export default function install(controls) {
  const scope = /** @type {Scope} */ (/** @type {unknown} */ (globalThis));
  const { addEventListener, removeEventListener } = scope;
  /** @type {Listener[]} */
  let listeners = [];

  scope.addEventListener = (type, listener, options) => {
    if (type !== "error") addEventListener(type, listener, options);
    else if (listener && !listeners.includes(listener)) listeners = [...listeners, listener];
  };
  scope.removeEventListener = (type, listener) => {
    if (type !== "error") removeEventListener(type, listener);
    else listeners = listeners.filter((other) => other !== listener);
  };
  scope.onerror = null;
  scope.close = () => {
    Object.assign(controls, { deliver() {}, runTimer() {}, runTimerDueBy: () => false, pendingTimers: () => [] });
  };

  /** @param {unknown} error */
  controls.reportError = (error) => {
    if (typeof scope.onerror !== "function" && listeners.length === 0) return;
    const message = `Uncaught ${error}`;
    if (typeof scope.onerror === "function") scope.onerror(message, "", 0, 0, error);
    const event = { type: "error", message, error, target: scope, preventDefault() {} };
    for (const listener of listeners) {
      if (typeof listener === "function") listener.call(scope, event);
      else listener.handleEvent(event);
    }
  };
}
