// What passes between the viewer and a game's renderer.
export {};

declare global {
  /** What the page says about its match. */
  interface Facts {
    id: string;
    rules: { options: Record<string, string | number | boolean> };
    /** Such as "classic edition". */
    edition: string;
    seed: string;
    /** A file is its name, and its text if it has any. */
    seats: { name: string; score: number; faults: number; files: [string, string | null][] | null }[];
  }

  /** A whole match. Frame 0 is the position before any turn. */
  interface Film<Scene = unknown> {
    scene: Scene;
    /** For each frame, the turn that a spectator knows it by. Its length is the number of frames. */
    turns: number[];
    /** For each frame, how each seat is doing. */
    scores: number[][];
    /** For each frame, what was said since the frame before. */
    remarks: Remark[][];
    bytes(frame: number): Uint8Array;
  }

  interface Remark {
    turn: number;
    seat: number | null;
    kind: "event" | "log" | "fault";
    text: string;
  }

  interface Seat {
    /** A stranger wrote it, so it is only ever shown as text. */
    name: string;
    /** `#rrggbb`, for the current theme. It is not for text. */
    colour: string;
    /** Black or white, whichever can be read on `colour`. */
    ink: string;
    /** One or two characters that no other seat has, for telling seats apart without colour. */
    mark: string;
  }

  /** What a renderer is given. */
  interface Stage<Scene = unknown> {
    film: Film<Scene>;
    seats: Seat[];
    /** For the picture. The viewer sets its size, so fill it. */
    board: HTMLElement;
    /** A wrapping row above the board, for the game's own controls. */
    tools: HTMLElement;
    /** A card beside the board, for details. It is hidden while it is empty. */
    panel: HTMLElement;
    /** Asks for `draw` to be called again. The viewer does so itself after a resize or a new theme. */
    redraw(): void;
    /** Pauses, and goes to a frame. */
    seek(frame: number): void;
    /** Tells the page that embeds the viewer what the spectator has picked, if anything. Where a unit's
     * number is used again, `born` is its first frame, and `gone` the first frame without it. */
    pick(subject: { seat: number; unit?: number; born?: number; gone?: number } | null): void;
  }

  interface View {
    frame: number;
    /** While playing slowly, how far the motion from the frame before has come, from 0 to 1. Else 1. */
    blend: number;
    /** The seat that the legend singles out. */
    highlighted: number | null;
    theme: Theme;
  }

  /** The style sheet has each colour as a variable of the same name. */
  interface Theme {
    isDark: boolean;
    page: string;
    card: string;
    line: string;
    text: string;
    muted: string;
    accent: string;
    danger: string;
  }

  /** What `mount(stage)` in a game's `renderer.js` gives back. */
  interface Renderer {
    /** Frames a second, at the usual speed. */
    pace: number;
    /** What the film's scores count, such as "Animals alive". */
    measure: string;
    /** Whether less is better. */
    lowestWins?: boolean;
    /** Whether only the last frame has scores, so that there is nothing to chart. */
    hasOnlyFinalScores?: boolean;
    /** Whether the renderer shows the remarks itself. If not, the viewer does. */
    showsRemarks?: boolean;
    draw(view: View): void;
    /** Picks a unit of the position last drawn, for the page that embeds the viewer.  */
    select?(subject: { seat: number; unit: number; born?: number }): void;
    /** The scores of the position last drawn, counted from that position, for those who cannot see it. */
    tally(): number[];
  }
}
