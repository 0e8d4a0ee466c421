// What browsers and Node have and QuickJS lacks.

/**
 * @typedef {object} Host
 * @property {() => number} random
 * @property {(text: string) => Uint8Array} encode
 * @property {(bytes: Uint8Array) => string} decode
 */

/** @type {(view: ArrayBufferView) => Uint8Array} */
const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** A copy of an object without what it holds. @type {(value: any, clone: (value: unknown) => any) => any} */
function emptyCopy(value, clone) {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof DataView) return new DataView(clone(value.buffer), value.byteOffset, value.byteLength);
  if (ArrayBuffer.isView(value)) {
    return Reflect.construct(value.constructor, [clone(value.buffer), value.byteOffset, Reflect.get(value, "length")]);
  }
  if (value instanceof Error) return Object.assign(new Error(value.message), { name: value.name });
  return value instanceof Number || value instanceof String || value instanceof Boolean ? Object(value.valueOf()) : {};
}

/** @type {(original: unknown) => unknown} */
function structuredClone(original) {
  const copies = new Map();
  /** @type {(value: any) => any} */
  function clone(value) {
    if (typeof value === "function" || typeof value === "symbol") {
      throw Object.assign(new Error(`a ${typeof value} cannot be cloned`), { name: "DataCloneError" });
    }
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = Object.getPrototypeOf(value) === Object.prototype ? {} : emptyCopy(value, clone);
    copies.set(value, copy);
    if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
      for (const key of Object.keys(value)) copy[key] = clone(value[key]);
    } else if (copy instanceof Map) for (const [key, item] of value) copy.set(clone(key), clone(item));
    else if (copy instanceof Set) for (const item of value) copy.add(clone(item));
    return copy;
  }
  return clone(original);
}

/** @param {Host} host */
export default function make(host) {
  class TextEncoder {
    encoding = "utf-8";
    encode(text = "") {
      return host.encode(String(text).toWellFormed());
    }
  }
  class TextDecoder {
    encoding = "utf-8";
    constructor(label = "utf-8") {
      if (!/^utf-?8$/i.test(label)) throw new RangeError(`TextDecoder has only UTF-8 here, not ${label}`);
    }
    /** @param {ArrayBuffer | ArrayBufferView} bytes */
    decode(bytes = new ArrayBuffer(0)) {
      return host.decode(ArrayBuffer.isView(bytes) ? bytesOf(bytes) : new Uint8Array(bytes)).replace(/^\uFEFF/, "");
    }
  }
  const crypto = {
    /** @param {ArrayBufferView} array */
    getRandomValues(array) {
      bytesOf(array).forEach((_, index, bytes) => (bytes[index] = host.random() * 256));
      return array;
    },
    randomUUID() {
      /** @param {string} slot */
      const digit = (slot) => Math.floor(slot === "y" ? 8 + host.random() * 4 : host.random() * 16).toString(16);
      return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
    },
  };
  return { structuredClone, TextEncoder, TextDecoder, crypto };
}
