// The files of a bot's folder, as `import`, `require` and `importScripts` find them.

const ENDINGS = ["", ".js", ".mjs", ".cjs", ".json", "/index.js"];
const BUILT_IN = /^(?:node:)?(fs|path)$/;

/** `name` as seen from the file `base`. It is empty if it leads out of the folder. @type {(base: string, name: string) => string} */
function join(base, name) {
  const parts = name.startsWith("/") ? [] : base.split("/").slice(0, -1);
  for (const part of name.split("/")) {
    if (part === ".." && parts.pop() === undefined) return "";
    if (!["", ".", ".."].includes(part)) parts.push(part);
  }
  return parts.join("/");
}

export class Folder {
  #realm;
  #files;
  #wrappers;
  #payload;

  /**
   * @param {import("./realm.js").Realm} realm
   * @param {import("./types.js").Script} script
   * @param {Buffer} payload
   */
  constructor(realm, { files, wrappers }, payload) {
    this.#realm = realm;
    this.#files = new Map(files);
    this.#wrappers = new Map(wrappers);
    this.#payload = payload;
  }

  /** What `require.js` needs. */
  host() {
    const realm = this.#realm;
    return {
      resolve: (/** @type {string} */ base, /** @type {string} */ name) => this.resolve(base, `${name}`),
      exists: (/** @type {string} */ path) => this.#files.has(join("", `${path}`)),
      paths: () => Object.assign(new realm.builtIns.Array(), [...this.#files.keys()]),
      text: (/** @type {string} */ path) => this.#text(`${path}`),
      bytes: (/** @type {string} */ path) => realm.copyIn(this.#bytes(`${path}`)),
      run: (/** @type {string} */ source, /** @type {string} */ name) => realm.runScript(`${source}`, name),
    };
  }

  /** The file or built-in module that `name` means in the file `base`. @type {(base: string, name: string) => string} */
  resolve(base, name) {
    if (BUILT_IN.test(name) && this.#files.size > 0) return name.replace(BUILT_IN, "node:$1");
    return ENDINGS.map((ending) => join(base, name + ending)).find((path) => this.#files.has(path)) ?? this.#missing(name);
  }

  /** The source of a file as an ES module, even if it is CommonJS or data. @param {string} path */
  asModule(path) {
    const wrapper = this.#wrappers.get(path);
    const isWrapped = wrapper && (!/\.[cm]?js$/.test(path) || this.#realm.isClassicScript(this.#text(path), path));
    return isWrapped ? wrapper : this.#text(path);
  }

  /** @param {string} path */
  #bytes(path) {
    const { start, end } = this.#files.get(join("", path)) ?? this.#missing(path);
    return this.#payload.subarray(start, end);
  }

  /** @param {string} path */
  #text(path) {
    const text = this.#files.get(join("", path))?.text ?? { Ok: this.#bytes(path).toString() };
    if ("Ok" in text) return text.Ok;
    throw new this.#realm.builtIns.Error(`${path}: ${text.Err}`);
  }

  /** @type {(name: string) => never} */
  #missing(name) {
    throw new this.#realm.builtIns.Error(`the bot's folder has no file \`${name.slice(0, 100)}\``);
  }
}
