// The frames that pass through standard input and output.

import fs from "node:fs";

const HEADER_BYTES = 8;
let input = Buffer.allocUnsafeSlow(1 << 16);
let output = Buffer.allocUnsafeSlow(1 << 16);

/**
 * Waits for a request: the lengths of its JSON and of its payload, and then those.
 * The payload lasts until the next request.
 * @returns {{request: import("./types.js").Request, payload: Buffer}}
 */
export function receive() {
  let needed = HEADER_BYTES;
  for (let filled = 0; filled < needed; ) {
    const count = fs.readSync(0, input, filled, input.length - filled, null);
    if (count === 0) process.exit(0);
    filled += count;
    if (filled >= HEADER_BYTES) needed = HEADER_BYTES + input.readUInt32LE(0) + input.readUInt32LE(4);
    if (needed > input.length) input = Buffer.concat([input.subarray(0, filled)], needed + (needed >> 2));
  }
  const start = HEADER_BYTES + input.readUInt32LE(0);
  return { request: JSON.parse(input.toString("utf8", HEADER_BYTES, start)), payload: input.subarray(start, needed) };
}

/** Gives the place after it. @type {(length: number, at: number) => number} */
function writeLength(length, at) {
  for (; length > 127; length >>>= 7) output[at++] = length | 128;
  output[at] = length;
  return at + 1;
}

/** Sends both as postcard writes them, in a frame that begins with its length. @type {(text: string, bytes: Uint8Array) => void} */
export function send(text, bytes) {
  const length = Buffer.byteLength(text);
  if (length + bytes.length + 14 > output.length) output = Buffer.allocUnsafeSlow(2 * (length + bytes.length + 14));
  let end = writeLength(length, 4);
  end = writeLength(bytes.length, end + output.write(text, end));
  output.set(bytes, end);
  end += bytes.length;
  output.writeUInt32LE(end - 4);
  for (let sent = 0; sent < end; ) sent += fs.writeSync(1, output, sent, end - sent);
}
