// What every JavaScript bot has: a console, seeded chance and a virtual clock.

/**
 * @typedef {object} Host
 * @property {() => number} now Milliseconds since the VM began.
 * @property {() => number} random
 * @property {(line: string) => boolean} log Says whether the log has room for more.
 */

/** Every match begins at midnight on 1 January 2020, UTC. */
const EPOCH = 1577836800000;
/** The host cuts lines to this length, so more would be copied for nothing. */
const LONGEST_LINE = 2001;

/** @type {(value: unknown) => string} */
function show(value) {
  try {
    if (value instanceof Error) return `${value}\n${value.stack ?? ""}`.replace(/\n.*<hilltop>.*/g, "").trimEnd();
    if (value instanceof Map || value instanceof Set) return JSON.stringify([...value]);
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @type {(values: unknown[]) => string} */
function format(values) {
  const [first, ...rest] = values;
  if (typeof first !== "string" || rest.length === 0) return values.map(show).join(" ");
  const filled = first.replace(/%[sdifoOj]/g, (slot) => (rest.length > 0 ? show(rest.shift()) : slot));
  return [filled, ...rest.map(show)].join(" ");
}

/** @param {Host} host */
function makeConsole(host) {
  let hasRoom = true;
  /** @param {unknown[]} values */
  const log = (...values) => {
    if (hasRoom) hasRoom = host.log(format(values).slice(0, LONGEST_LINE).toWellFormed());
  };
  /** @type {(holds: unknown, ...values: unknown[]) => void} */
  const assert = (holds, ...values) => {
    if (!holds) log("Assertion failed:", ...values);
  };
  const ignore = () => {};
  return {
    log, assert, info: log, warn: log, error: log, debug: log, trace: log, dir: log, table: log, group: log,
    groupCollapsed: log, groupEnd: ignore, time: ignore, timeLog: ignore, timeEnd: ignore, count: ignore, clear: ignore,
  };
}

/** @param {Host} host */
function makeDate(host) {
  const [RealDate, construct] = [Date, Reflect.construct];
  const now = () => EPOCH + host.now();
  /** @param {unknown[]} parts */
  function VirtualDate(...parts) {
    if (!new.target) return new RealDate(now()).toString();
    return construct(RealDate, parts.length > 0 ? parts : [now()], new.target);
  }
  VirtualDate.prototype = RealDate.prototype;
  RealDate.prototype.constructor = VirtualDate;
  Object.defineProperty(VirtualDate, "name", { value: "Date" });
  return Object.assign(VirtualDate, { now, parse: RealDate.parse, UTC: RealDate.UTC });
}

/** @param {Host} host */
export default function install(host) {
  Math.random = host.random;
  const performance = { now: host.now, timeOrigin: EPOCH };
  for (const [name, value] of Object.entries({ console: makeConsole(host), Date: makeDate(host), performance })) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}
