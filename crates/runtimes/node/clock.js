// A bot's clock, which runs on processor time, and jumps when the bot waits.

/** All that this process has had of a core. */
function microseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

export class Clock {
  /** Milliseconds. It stands still until the bot reads it, so the timers of a bot that never does are exact. */
  #now = 0;
  #lapBegan = microseconds();
  /** How much of the processor time is in `#now`. */
  #counted = this.#lapBegan;

  /** Leaves out all the time so far. */
  start() {
    this.#lapBegan = this.#counted = microseconds();
  }

  /** The microseconds since the last call. The process takes none while it waits for the host. */
  lap() {
    const began = this.#lapBegan;
    this.#lapBegan = microseconds();
    return this.#lapBegan - began;
  }

  now() {
    return Math.floor(this.#now);
  }

  /** As `now`, for the bot itself. */
  read() {
    const before = this.#counted;
    this.#counted = microseconds();
    this.#now += (this.#counted - before) / 1000;
    return this.now();
  }

  /** @param {number} time */
  waitUntil(time) {
    if (time > this.#now) this.#now = time;
  }
}
