// A bot's values as plain data, and back. `crates/engine/src/calls/data.rs` defines the format.

import util from "node:util";

import { Fault } from "./reply.js";

/**
 * @typedef {object} Makers Functions of the bot's own realm.
 * @property {() => unknown[]} list
 * @property {() => Record<string, unknown>} dictionary
 * @property {(isMap: boolean, items: unknown[]) => unknown} revive
 * @property {(object: unknown) => [string, any]} simplify
 */

/** What a command wraps round a value must still fit in 100 levels. */
const MAX_DEPTH = 98;
const DIGIT = 2 ** 15;
const [UNDEFINED, NULL, TRUE, FALSE, INTEGER, LONG, BIG_INT, FLOAT, TEXT, LIST, TUPLE, SET, MAP, DICTIONARY, END] = Buffer.from("UNTFilBgu[(<M{0");

/** The host has made sure that the bytes are sound. @type {(bytes: Buffer, makers: Makers) => any} */
export function decode(bytes, { list, dictionary, revive }) {
  let at = 0;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const integer = () => view.getInt32((at += 4) - 4, true);
  function text() {
    const length = integer();
    return bytes.toString("utf8", at, (at += length));
  }
  function items() {
    const items = list();
    for (let index = 0, length = integer(); index < length; index++) {
      // Most long lists are of numbers, which are read here with no further call.
      if (bytes[at] === FLOAT) items[index] = view.getFloat64((at += 9) - 8, true);
      else if (bytes[at] === INTEGER) items[index] = view.getInt32((at += 5) - 4, true);
      else items[index] = read();
    }
    return items;
  }
  function long() {
    let [count, size] = [integer(), 0n];
    for (let place = 0; place < Math.abs(count); place++, at += 2) size += BigInt(bytes.readUInt16LE(at)) << BigInt(15 * place);
    return Math.sign(count) * Number(size);
  }
  function members() {
    const object = dictionary();
    while (bytes[at++] !== END) {
      const key = text(), value = read();
      // Defined and not assigned, so that `__proto__` is a key like any other.
      if (key in object) Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
      else object[key] = value;
    }
    return object;
  }
  /** @returns {unknown} */
  function read() {
    const tag = bytes[at++];
    if (tag === INTEGER) return integer();
    if (tag === FLOAT) return view.getFloat64((at += 8) - 8, true);
    if (tag === TEXT) return text();
    if (tag === LIST || tag === TUPLE) return items();
    if (tag === DICTIONARY) return members();
    if (tag === TRUE || tag === FALSE) return tag === TRUE;
    if (tag === NULL || tag === UNDEFINED) return tag === NULL ? null : undefined;
    if (tag === LONG) return long();
    return tag === BIG_INT ? BigInt(text()) : revive(tag === MAP, items());
  }
  return read();
}

/** @type {(cause: string) => never} */
function refuse(cause) {
  throw new Fault("invalid_reply", cause);
}

/** @type {(whole: unknown, limit: number, makers: Makers) => Uint8Array} */
export function encode(whole, limit, { simplify }) {
  let out = Buffer.allocUnsafe(64), end = 0;
  /** Writes a tag, and gives the place of the `size` bytes after it. @type {(tag: number, size?: number) => number} */
  function begin(tag, size = 0) {
    const next = end + 1 + size;
    if (next > limit) refuse(`it is larger than ${limit >> 20} MiB`);
    if (next > out.length) out = Buffer.concat([out], 2 * next);
    out[end] = tag;
    return (end = next) - size;
  }
  /** @type {(tag: number, count: number, size?: number) => number} */
  function counted(tag, count, size = 0) {
    const at = begin(tag, 4 + size);
    return out.writeInt32LE(count | 0, at);
  }
  /** @type {(tag: number, text: string) => void} */
  function writeText(tag, text) {
    // QuickJS takes half of a surrogate pair for three bytes that are not text.
    if (!text.isWellFormed()) text = text.replace(/\p{Cs}/gu, "\ufffd".repeat(3));
    const length = Buffer.byteLength(text);
    const at = counted(tag, length, length);
    out.write(text, at);
  }
  /** @param {number} number */
  function writeNumber(number) {
    if (Object.is(number | 0, number)) return void counted(INTEGER, number);
    if (!Number.isInteger(number) || Math.abs(number) > 2 ** 53 || number === 0) {
      const at = begin(FLOAT, 8);
      return void out.writeDoubleLE(number, at);
    }
    const digits = [];
    for (let size = Math.abs(number); size > 0; size = Math.floor(size / DIGIT)) digits.push(size % DIGIT);
    const at = counted(LONG, Math.sign(number) * digits.length, 2 * digits.length);
    digits.forEach((digit, place) => out.writeUInt16LE(digit, at + 2 * place));
  }
  /** @type {(tag: number, items: unknown[], depth: number) => void} */
  function writeItems(tag, items, depth) {
    const { length } = items;
    counted(tag, length);
    for (let index = 0; index < length; index++) write(items[index], depth + 1);
  }
  /** @type {(object: unknown, depth: number) => void} */
  function writeObject(object, depth) {
    const { 0: kind, 1: contents } = simplify(object);
    if (kind === "Map" || kind === "Set") return writeItems(kind === "Map" ? MAP : SET, contents, depth);
    if (kind === "other") return write(contents, depth + 1);
    if (kind === "iterator") refuse("an iterator is not plain data");
    begin(DICTIONARY);
    for (const [key, item] of Object.entries(contents)) {
      // Methods are left behind, as in JSON.
      if (typeof item === "function") continue;
      writeText(TEXT, key);
      write(item, depth + 1);
    }
    begin(END);
  }
  /** @type {(value: unknown, depth: number) => void} */
  function write(value, depth) {
    if (depth > MAX_DEPTH) refuse("it holds itself, or is nested too deeply");
    if (typeof value === "number") writeNumber(value);
    else if (typeof value === "string") writeText(TEXT, value);
    else if (typeof value === "boolean") begin(value ? TRUE : FALSE);
    else if (value === null || value === undefined) begin(value === null ? NULL : UNDEFINED);
    else if (typeof value === "bigint") writeText(BIG_INT, String(value));
    else if (typeof value !== "object") refuse(`a ${typeof value} is not plain data`);
    else if (Array.isArray(value)) writeItems(LIST, value, depth);
    else if (util.types.isPromise(value)) refuse("a promise is not plain data");
    else writeObject(value, depth);
  }
  write(whole, 0);
  return out.subarray(0, end);
}
