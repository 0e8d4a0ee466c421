// What a referee and a renderer are given. Your editor reads this file, and Hilltop does not.

type Fault = "exception" | "timeout" | "no_reply" | "invalid_reply" | "out_of_memory" | "crash";

interface Bot {
  readonly name: string;
  /** Its place in `match.bots`. */
  readonly seat: number;
  /** The kind of fault in its last call, if there was one. */
  readonly fault: Fault | null;
  /** Calls the bot's function. After a fault it returns null. */
  ask(...args: unknown[]): any;
  /** Calls another of its functions. */
  call(name: string, ...args: unknown[]): any;
  has(name: string): boolean;
  /** As `ask`, but a program sends no answer. */
  tell(...args: unknown[]): void;
  /** Constructs a bot that is a class with these arguments. Call it first, or not at all. */
  create(...args: unknown[]): void;
  /** Counts an `invalid_reply` fault. What that costs is up to you. */
  reject(reason: string): void;
}

interface Match {
  /** In the order of their seats. */
  readonly bots: Bot[];
  /** From `[options]` in game.toml. */
  readonly options: Record<string, any>;
  /** Asks every seat, each with its own list of arguments. A seat whose item is null is skipped. */
  askAll(argsBySeat: (unknown[] | null)[]): any[];
  /** Adds a frame to the replay, and ends the turn. If it has `scores`, the viewer charts them. */
  show(frame: unknown): void;
}

/** The last argument of a renderer's `draw(context, frame, view)`. */
interface View {
  width: number;
  height: number;
  turn: number;
  /** The match's first frame, for what you show only once. */
  first: any;
  /** `ink` is a colour that can be read on `colour`, and `mark` is a letter or two. */
  seats: { name: string; colour: string; ink: string; mark: string }[];
  /** The seat that the spectator has singled out. */
  highlighted: number | null;
  theme: Record<"page" | "card" | "line" | "text" | "muted" | "accent" | "danger", string> & { isDark: boolean };
}
