// Finds an entry's functions, in whichever form it was posted, and helps with the data that passes to them.

/**
 * @typedef {object} Loaded What came of running an entry's file.
 * @property {any} value Its value, if it is an expression, or its exports, if it is an ES module.
 * @property {(name: string) => any} lookUp Evaluates a name at its top level.
 * @property {string} source
 * @property {string} stem Its file's name, with no extension.
 */

const [HAS, CREATE, TELL] = [1, 2, 3];
const DECLARED = /\b(?:class|const|let|var|function)\s+([\w$]+)/g;

/** @type {(value: any) => boolean} */
const isClass = (value) => typeof value === "function" && /^class\b/.test(Function.prototype.toString.call(value));

/** @type {(owner: any, name: string) => boolean} */
const hasMethod = (owner, name) =>
  typeof owner?.[name] === "function" && name !== "constructor" && [Function, Object].every((base) => owner[name] !== Reflect.get(base.prototype, name));

/** A field that holds an arrow function is not there until the class has been constructed. @type {(kind: any, name: string) => boolean} */
const classHas = (kind, name) =>
  typeof kind === "function" && (hasMethod(kind.prototype, name) || String(kind).replace(/\s*=\s*/g, "=").split(/[^\w$=]|(?<==)/).includes(`${name}=`));

export default function install() {
  const scope = /** @type {Record<string, any>} */ (globalThis);
  scope.module ??= { exports: {} };
  scope.exports ??= scope.module.exports;

  /** @type {(lookUp: Loaded["lookUp"], name: string) => any} */
  function peek(lookUp, name) {
    try {
      return /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) ? lookUp(name) : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * Gives a function that carries out a call, or nothing if the entry lacks its `main` function.
   * @param {string} main
   * @param {Loaded} loaded
   * @param {Set<unknown>} given The globals that were there before the entry ran.
   */
  function adopt(main, { value, lookUp, source, stem }, given) {
    const exported = [value, value?.default, scope.module.exports, scope.module.exports?.default];
    /** What the entry itself has declared. @param {string} name */
    function own(name) {
      const found = peek(lookUp, name);
      const isGiven = given.has(found) || (found === peek(eval, name) && !Object.hasOwn(scope, name));
      return isGiven ? undefined : found;
    }
    /** @param {any} item */
    const canPlay = (item) => hasMethod(item, main) || (classHas(item, main) && (isClass(item) || hasMethod(item.prototype, main)));

    function findOwner() {
      const first = exported.find(canPlay);
      if (first || typeof own(main) === "function") return first;
      const declared = [...source.matchAll(DECLARED)].map(([, name]) => ({ name, item: own(name) }));
      const members = exported.flatMap((item) => Object.entries(Object(item)).map(([name, item]) => ({ name, item })));
      const found = [...members, ...declared].filter(({ item }) => canPlay(item));
      const leaves = found.filter(({ item }) => !found.some((other) => Object.prototype.isPrototypeOf.call(item, other.item)));
      return (found.find(({ name }) => name.toLowerCase() === stem.toLowerCase()) ?? leaves.at(-1))?.item;
    }

    let owner = findOwner();
    const kind = typeof owner === "function" && !hasMethod(owner, main) ? owner : null;
    if (kind) owner = undefined;
    /** @type {Map<string, Function>} */
    const functions = new Map();
    if (!owner && !kind) {
      const unnamed = exported.find((item) => typeof item === "function" && !isClass(item));
      const found = [own(main), unnamed, peek(lookUp, main)].find((item) => typeof item === "function");
      if (!found) return undefined;
      functions.set(main, found);
    }
    /** @type {unknown[]} */
    let constructorArguments = [];
    // What a function that stands alone has as its `this`.
    const state = {};

    /** @type {(what: number, name: string, values: unknown[]) => unknown} */
    return (what, name, values) => {
      if (what === HAS) {
        return functions.has(name) || hasMethod(owner, name) || (!owner && classHas(kind, name)) || typeof own(name) === "function";
      }
      if (what === CREATE && kind) [owner, constructorArguments] = [undefined, values];
      if (kind) owner ??= new kind(...constructorArguments);
      if (what === CREATE) return null;
      let answer;
      if (typeof owner?.[name] === "function") answer = owner[name](...values);
      else {
        const found = functions.get(name) ?? peek(lookUp, name);
        if (typeof found !== "function") throw new TypeError(`it has no function \`${name}\``);
        if (!functions.has(name) && found === own(name)) functions.set(name, found);
        answer = Reflect.apply(found, state, values);
      }
      return what === TELL ? null : answer;
    };
  }

  return {
    adopt,
    globals: () => new Set(Object.values(Object.getOwnPropertyDescriptors(scope)).map(({ value }) => value).filter((value) => typeof value === "function")),

    /** The kind of an object that is no array, and its contents. @type {(object: any) => [string, unknown]} */
    simplify(object) {
      if (object instanceof Map) return ["Map", [...object]];
      if (object instanceof Set) return ["Set", [...object]];
      if (typeof object.toJSON === "function") return ["other", object.toJSON()];
      if (ArrayBuffer.isView(object) || Array.isArray(object)) return ["other", Array.from(/** @type {any} */ (object))];
      if (object instanceof Number || object instanceof String || object instanceof Boolean) return ["other", object.valueOf()];
      return typeof object.next === "function" ? ["iterator", null] : ["object", object];
    },

    /** @type {(isMap: boolean, items: any[]) => unknown} */
    revive: (isMap, items) => (isMap ? new Map(items) : new Set(items)),
  };
}
