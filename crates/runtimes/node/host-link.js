// The frames that pass through standard input and output. `src/node/messages.rs` gives their layout.

import fs from "node:fs";

/** @typedef {import("./types.js").Request} Request */

const { readSync, writeSync } = fs;
const HEADER_BYTES = 24;
const [HAS_QUESTION, IS_IN_FILE] = [1, 2];
/** The host puts a large payload in this file, which takes fewer copies than the pipe does. */
const SHARED_FILE = 2;
/** More than the lengths and numbers of a response take. */
const SPARE_BYTES = 32;

let input = Buffer.allocUnsafeSlow(1 << 16);
let header = new Int32Array(input.buffer);
let output = Buffer.allocUnsafeSlow(1 << 16);

/** Waits for a request. @returns {Request} */
export function receive() {
  for (let filled = 0, needed = HEADER_BYTES; filled < needed; ) {
    const count = readSync(0, input, filled, input.length - filled, -1);
    if (count === 0) process.exit(0);
    filled += count;
    if (filled >= HEADER_BYTES) needed = HEADER_BYTES + header[0] + (header[2] & IS_IN_FILE ? 0 : header[1]);
    if (needed > input.length) {
      const larger = Buffer.allocUnsafeSlow(8 * Math.ceil(needed / 6));
      input.copy(larger);
      [input, header] = [larger, new Int32Array(larger.buffer)];
    }
  }
  const end = HEADER_BYTES + header[0];
  return {
    details: end > HEADER_BYTES ? JSON.parse(input.toString("utf8", HEADER_BYTES, end)) : undefined,
    payloadSize: header[1],
    payloadAt: header[2] & IS_IN_FILE ? 0 : end,
    hasQuestion: (header[2] & HAS_QUESTION) !== 0,
    milliseconds: header[3],
    answerSize: header[4],
    focus: header[5],
  };
}

/** Fills `bytes`, which are of the payload's size. @type {(request: Request, bytes: Uint8Array) => void} */
export function copyPayload({ payloadAt, payloadSize }, bytes) {
  if (payloadAt > 0) input.copy(bytes, 0, payloadAt, payloadAt + payloadSize);
  else readSync(SHARED_FILE, bytes, 0, payloadSize, 0);
}

/** It lasts until the next request. @param {Request} request */
export function payload(request) {
  if (request.payloadAt > 0) return input.subarray(request.payloadAt, request.payloadAt + request.payloadSize);
  const bytes = Buffer.allocUnsafeSlow(request.payloadSize);
  copyPayload(request, bytes);
  return bytes;
}

/** Writes it as postcard does, and gives the place after it. @type {(number: number, at: number) => number} */
function writeNumber(number, at) {
  for (; number > 127; number >>>= 7) output[at++] = number | 128;
  output[at] = number;
  return at + 1;
}

/** Sends the first `end` bytes of the output, of which four are to hold the length. @param {number} end */
function sendFrame(end) {
  for (let at = 0; at < 4; at++) output[at] = (end - 4) >>> (8 * at);
  for (let sent = 0; sent < end; ) sent += writeSync(1, output, sent, end - sent);
}

/** These two bytes say that it has started, and has no mailbox. */
export const sayReady = () => sendFrame(writeNumber(0, writeNumber(0, 4)));

/** @type {(reply: import("./reply.js").Reply, microseconds: number) => void} */
export function send(reply, microseconds) {
  const { answer } = reply, details = reply.details();
  const length = details ? Buffer.byteLength(details) : 0;
  const needed = SPARE_BYTES + length + (answer ? answer.length : 0);
  if (needed > output.length) output = Buffer.allocUnsafeSlow(2 * needed);
  let end = writeNumber(length, writeNumber(microseconds, 4));
  if (details) end += output.write(details, end);
  output[end++] = answer ? 1 : 0;
  if (answer) {
    end = writeNumber(answer.length, end);
    output.set(answer, end);
    end += answer.length;
  }
  sendFrame(end);
}
