// The globals of a Deep Sea bot, for editors and for `tsc`.

interface View {
  /** The side of the sea. */
  size: number;
  z: number;
  age: number;
  /** Turns until this animal may breed. */
  counter: number;
  blind: boolean;
  /** One of `W S Q N J M`, a space for water, `#` beyond the sea, or `?`. */
  at(dx: number, dy: number, dz: number): string;
}

type Decision = number;

declare function move(dx: number, dy: number, dz: number, action?: Decision): Decision;
declare const ROCK: Decision;
declare const PAPER: Decision;
declare const SCISSORS: Decision;
declare const STAY: Decision;
declare const BREED: Decision;
