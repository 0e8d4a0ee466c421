// Runs in the bot's realm, and brings V8's globals into line with those of QuickJS.

/** @typedef {(text: string) => string} Base64 */

/**
 * Gives a function that hides one of the host's behind one of this realm.
 * @type {(webApis: object, base64: {atob: Base64, btoa: Base64}) => (hidden: () => number) => () => number}
 */
export default function install(webApis, base64) {
  for (const name of ["WebAssembly", "Intl"]) Reflect.deleteProperty(globalThis, name);
  // These take no processor time, and so would escape the budget.
  for (const name of ["wait", "waitAsync"]) Reflect.deleteProperty(Atomics, name);

  /** @type {(convert: Base64) => Base64} */
  const withOwnErrors = (convert) => (text) => {
    const plain = `${text}`;
    try {
      return convert(plain);
    } catch {
      throw Object.assign(new Error("the string holds a character that is not valid here"), { name: "InvalidCharacterError" });
    }
  };
  const done = Promise.resolve();
  const queueMicrotask = (/** @type {() => void} */ callback) => void done.then(() => callback());
  for (const [name, value] of Object.entries({ ...webApis, queueMicrotask, atob: withOwnErrors(base64.atob), btoa: withOwnErrors(base64.btoa) })) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }

  // QuickJS knows of no locale. V8 would sort "a" before "B", and write 1234 with a comma.
  const codePoints = (/** @type {unknown} */ text) => Array.from(`${text}`.normalize(), (letter) => letter.codePointAt(0) ?? 0);
  String.prototype.localeCompare = function (/** @type {string} */ other) {
    const [mine, theirs] = [codePoints(this), codePoints(other)];
    const at = mine.findIndex((code, index) => code !== theirs[index]);
    return at < 0 || at === theirs.length ? Math.sign(mine.length - theirs.length) : mine[at] - theirs[at];
  };
  for (const { prototype } of [Number, BigInt]) {
    prototype.toLocaleString = function () {
      return `${this}`;
    };
  }

  // A stack has only the bot's own frames, and does not repeat the message.
  Error.prepareStackTrace = (_, frames) => {
    const own = frames.filter((frame) => !/^(?:$|<hilltop>|node:|file:)/.test(frame.getFileName() ?? ""));
    return own.map((frame) => `    at ${frame.getFunctionName() ?? "<anonymous>"} (${frame.getFileName()}:${frame.getLineNumber()}:${frame.getColumnNumber()})\n`).join("");
  };
  return (hidden) => () => hidden();
}
