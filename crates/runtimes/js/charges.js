// Advances the virtual clock for built-in functions whose time grows with their data.
// The rates are nanoseconds, as QuickJS takes them on an ordinary core.

/** @typedef {(self: unknown, first: unknown, result: unknown) => number} Cost */

/** @type {(value: unknown) => number} */
function size(value) {
  const hasLength = typeof value === "string" || Array.isArray(value) || ArrayBuffer.isView(value);
  return hasLength ? (/** @type {ArrayLike<unknown>} */ (value).length ?? 0) : 0;
}

/** @type {(rate: number) => Cost} */
const bySelf = (rate) => (self) => rate * size(self);
/** @type {(rate: number) => Cost} */
const byArgument = (rate) => (_, first) => rate * size(first);
/** @type {(rate: number) => Cost} */
const byResult = (rate) => (_self, _first, result) => rate * size(result);
/** @type {(rate: number) => Cost} */
const bySearch = (rate) => (self, _, found) => rate * (typeof found === "number" && found >= 0 ? found : size(self));
/** A comparison function is counted as it is called. @type {(rate: number) => Cost} */
const bySort = (rate) => (self, compare) => (compare ? 0 : rate * size(self) * Math.log2(size(self) + 1));

/** @returns {[object, string, Cost][]} */
function costs() {
  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  return [
    [JSON, "parse", byArgument(30)],
    [JSON, "stringify", byResult(50)],
    [Object, "keys values", byResult(60)],
    [Object, "entries", byResult(250)],
    [Object, "fromEntries", byArgument(200)],
    [Array, "from", byResult(50)],
    [Array.prototype, "indexOf", bySearch(8)],
    [Array.prototype, "includes lastIndexOf", bySelf(8)],
    [Array.prototype, "fill", bySelf(20)],
    [Array.prototype, "reverse shift unshift splice copyWithin", bySelf(3)],
    [Array.prototype, "slice concat flat toReversed toSpliced with", byResult(20)],
    [Array.prototype, "join", bySelf(60)],
    [Array.prototype, "sort toSorted", bySort(50)],
    [typedArray, "indexOf", bySearch(1)],
    [typedArray, "includes lastIndexOf fill reverse copyWithin", bySelf(0.7)],
    [typedArray, "set", byArgument(0.5)],
    [typedArray, "join", bySelf(60)],
    [typedArray, "sort toSorted", bySort(8)],
    [String.prototype, "indexOf", bySearch(2)],
    [String.prototype, "includes lastIndexOf", bySelf(2)],
    [String.prototype, "replace replaceAll match toUpperCase toLowerCase normalize", bySelf(15)],
    [String.prototype, "split", (self, _, parts) => 3 * size(self) + 80 * size(parts)],
    [String.prototype, "repeat padStart padEnd", byResult(1)],
  ];
}

/** @param {(nanoseconds: number) => void} charge */
export default function install(charge) {
  try {
    const apply = Reflect.apply;
    for (const [owner, names, cost] of costs()) {
      /** @type {ProxyHandler<Function>} */
      const handler = {
        apply(method, self, values) {
          const result = apply(method, self, values);
          charge(cost(self, values[0], result));
          return result;
        },
      };
      for (const name of names.split(" ")) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), handler));
    }
  } catch {
    // The bot has replaced something that this needs. Its clock then follows real time when it must.
  }
}
