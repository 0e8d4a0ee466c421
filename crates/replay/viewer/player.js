/** Which frame is showing, and its motion through time. */
export class Player extends EventTarget {
  static SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];
  /** After a stall, or in a hidden tab, playing goes on from where it was. */
  static LONGEST_TICK = 250;

  /** The frame, less the part of the motion towards it that is still to come. */
  #time = 0;
  #request = 0;
  speed = 1;
  /** Frames a second, at speed 1. */
  pace = 1;

  /** @param {number} frames */
  constructor(frames) {
    super();
    this.last = frames - 1;
  }

  get frame() {
    return Math.ceil(this.#time);
  }

  get blend() {
    return this.pace * this.speed > 30 ? 1 : 1 - (this.frame - this.#time);
  }

  get isPlaying() {
    return this.#request !== 0;
  }

  /**
   * Pauses, and goes to the nearest frame that there is.
   * @param {number} frame
   */
  seek(frame) {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#time = Math.max(0, Math.min(this.last, Math.round(frame)));
    this.#tell();
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(this.frame + frames);
  }

  toggle() {
    if (this.isPlaying) return this.step(0);
    if (this.frame === this.last) this.#time = 0;
    this.#tickAfter(performance.now());
    this.#tell();
  }

  /** @param {number} notch An index into `SPEEDS`. */
  setSpeed(notch) {
    this.speed = Player.SPEEDS[notch] ?? this.speed;
    this.#tell();
  }

  /** @param {number} then */
  #tickAfter(then) {
    this.#request = requestAnimationFrame((now) => {
      this.#time += (Math.max(0, Math.min(now - then, Player.LONGEST_TICK)) / 1000) * this.pace * this.speed;
      if (this.#time >= this.last) return this.seek(this.last);
      this.#tickAfter(now);
      this.#tell();
    });
  }

  #tell() {
    this.dispatchEvent(new Event("change"));
  }
}
