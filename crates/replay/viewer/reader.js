/** Reads the bytes of one frame, in order. */
export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    if (this.isDone) throw new RangeError("a frame ends too soon");
    return this.bytes[this.at++];
  }

  /** What `Film::put_number` wrote. */
  number() {
    for (let number = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      number += (byte & 127) * scale;
      if (byte < 128) return number;
    }
  }

  /** @param {number} count */
  take(count) {
    if (this.at + count > this.bytes.length) throw new RangeError("a frame ends too soon");
    return this.bytes.subarray(this.at, (this.at += count));
  }
}
