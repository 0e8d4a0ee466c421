export {};

declare global {
  /** What `mount` in a game's `debugger.js` is given. It gives back the `unit` that is traced, and `show(turn)`. */
  interface Probe<Trace = unknown> {
    holder: HTMLElement;
    trace: Trace;
    /** Moves both the replay and the debugger. */
    goTo(turn: number): void;
    /** Debugs another unit. */
    follow(unit: number, turn: number): void;
    /** The breakpoints, in the debugger's own words. They outlast it, and the address has them. */
    breaks: Set<string>;
  }

  /** The replay that a fight's page embeds. */
  interface Theatre extends EventTarget {
    /** A unit's number may be used again, so it has the frames of its birth and of its first absence. */
    picked: { seat: number; unit?: number; born?: number; gone?: number } | null;
    breaks: Set<string>;
    /** Adds what is on show to the browser's history, before it is left. */
    mark(): void;
    moment: { turn: number; step: number; isPlaying: boolean };
    /** Pauses there. */
    goTo(turn: number, step?: number): void;
  }
}
