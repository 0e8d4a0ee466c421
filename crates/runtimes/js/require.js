// `require` and `importScripts` for a bot that is a folder, with enough of `fs` and `path` to read its data.

/**
 * @typedef {object} Host
 * @property {(base: string, name: string) => string} resolve Throws if there is no such file.
 * @property {(path: string) => boolean} exists
 * @property {() => string[]} paths
 * @property {(path: string) => string} text
 * @property {(path: string) => Uint8Array} bytes
 * @property {(source: string, name: string) => any} run Runs a classic script.
 */

/** @type {(path: string) => string} */
const dirname = (path) => (path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".");
/** @type {(...parts: string[]) => string} */
const join = (...parts) => parts.join("/");

/** @type {(host: Host, main: string) => void} */
export default function install(host, main) {
  /** @type {(path: string, options?: string | {encoding?: string}) => string | Uint8Array} */
  function readFileSync(path, options) {
    if (typeof options === "string" || options?.encoding) return host.text(path);
    return Object.assign(host.bytes(path), { toString: () => host.text(path) });
  }
  /** @param {string} folder */
  function readdirSync(folder) {
    const start = folder.split("/").filter((part) => part && part !== ".").map((part) => `${part}/`).join("");
    const inside = host.paths().filter((path) => path.startsWith(start));
    if (inside.length === 0) throw new Error(`the bot's folder has no file \`${folder}\``);
    return [...new Set(inside.map((path) => path.slice(start.length).split("/")[0]))];
  }

  /** @type {Map<string, {exports: unknown}>} */
  const modules = new Map();
  modules.set("node:fs", { exports: { readFileSync, readdirSync, existsSync: host.exists } });
  modules.set("node:path", { exports: { join, resolve: join, dirname } });

  /** @type {(path: string) => unknown} */
  function load(path) {
    const known = modules.get(path);
    if (known) return known.exports;
    /** @type {{exports: unknown}} */
    const module = { exports: {} };
    modules.set(path, module);
    try {
      fill(module, path);
    } catch (error) {
      modules.delete(path);
      throw error;
    }
    return module.exports;
  }
  /** @type {(module: {exports: unknown}, path: string) => void} */
  function fill(module, path) {
    if (/\.[cm]?js$/.test(path)) {
      // On the first line, so that line numbers hold.
      const source = `(function (exports, require, module, __filename, __dirname) {${host.text(path).replace(/^#!/, "//")}\n})`;
      host.run(source, path).call(module.exports, module.exports, requireFrom(path), module, path, dirname(path));
    } else module.exports = path.endsWith(".json") ? parse(path) : host.text(path);
  }
  /** @type {(path: string) => unknown} */
  function parse(path) {
    try {
      return JSON.parse(host.text(path));
    } catch (error) {
      throw error instanceof SyntaxError ? new SyntaxError(`${path}: ${error.message}`) : error;
    }
  }
  /** @type {(base: string) => (name: string) => unknown} */
  const requireFrom = (base) => (name) => load(host.resolve(base, name));

  /** @param {string[]} names */
  function importScripts(...names) {
    for (const path of names.map((name) => host.resolve(main, name))) host.run(host.text(path), path);
  }
  const module = { exports: {} };
  const require = Object.assign(requireFrom(main), { main: module });
  Object.assign(globalThis, { require, module, exports: module.exports, importScripts, __dirname: dirname(main) });
  Reflect.set(globalThis, Symbol.for("hilltop.require"), load);
}
