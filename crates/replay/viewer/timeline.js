/** A seek replays at most this share of the film. */
const CHECKPOINTS = 40;

/**
 * Gives the position at any frame of a film whose frames hold only changes.
 * @template {{ advance(bytes: Uint8Array): void, copy(): Position }} Position
 */
export class Timeline {
  /**
   * Plays the film through once, and keeps copies on the way.
   * @param {Film} film
   * @param {Position} position As it is before frame 0 has been applied.
   */
  constructor(film, position) {
    this.film = film;
    this.spacing = Math.ceil(film.turns.length / CHECKPOINTS);
    /** @type {Position[]} */
    this.checkpoints = [];
    for (let frame = 0; frame < film.turns.length; frame++) {
      position.advance(film.bytes(frame));
      if (frame % this.spacing === 0) this.checkpoints.push(position.copy());
    }
    this.position = position;
    this.frame = film.turns.length - 1;
  }

  /**
   * The result is good until the next call.
   * @param {number} frame
   */
  at(frame) {
    const nearest = frame - (frame % this.spacing);
    if (this.frame > frame || this.frame < nearest) {
      this.position = this.checkpoints[nearest / this.spacing].copy();
      this.frame = nearest;
    }
    while (this.frame < frame) this.position.advance(this.film.bytes(++this.frame));
    return this.position;
  }
}
