// A trace, as `hilltop trace --format json` prints it.
export {};

declare global {
  /** The ids of 24 actions, then of 24 conditions. */
  type Lines = [number[], number[]];

  interface BotTrace {
    bot: number;
    /** Each bot's entry, as an index into `names`. */
    entries: number[];
    names: string[];
    /** The text of each action, then of each condition, by id. */
    texts: [string[], string[]];
    /** The bot's own, before the first turn. */
    code: Lines;
    /** The line at which its scans begin. */
    start: number;
    /** One for each turn, from turn 1. */
    steps: Step[];
    /** Every change to its code, in order. */
    writes: Write[];
  }

  interface Step {
    at: [number, number];
    /** A to E, as the scan finds them. */
    variables: number[];
    /** A letter for each condition: t for true, f for false, x if it failed. */
    values: string;
    /** The line whose action ran. */
    line: number;
    did: string;
    /** What other bots did to its variables since its last turn. */
    suffered: string[];
    /** Its variables and code are as they are seen, through the offset. */
    opponent: { bot: number; offset: number; variables: number[]; code: Lines } | null;
  }

  interface Write {
    turn: number;
    /** The index of the first step that finds it there. */
    seen: number;
    writer: number;
    writerLine: number;
    part: "action" | "condition";
    line: number;
    id: number;
    /** The entry whose source held this code. */
    origin: number;
  }
}
