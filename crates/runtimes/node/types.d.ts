// What the host sends, as `src/node/messages.rs` writes it.

export interface Script {
  fileName: string;
  stem: string;
  source: string;
  /** For a module, the game's code that calls it. */
  driver: string | null;
  calls: Calls | null;
  files: [path: string, file: File][];
  /** For a file or a built-in module, an ES module that gives what `require` does. */
  wrappers: [name: string, source: string][];
}

export interface Calls {
  function: string;
  preludes: { name: string; source: string; mayBeModule: boolean }[];
  /** Expressions for a function that runs the entry. The first that compiles is used. */
  wrapped: string[];
  /** The entry, if it may be an ES module. */
  module: string | null;
}

export interface File {
  /** Where its bytes are in the payload. */
  start: number;
  end: number;
  /** Left out if the bytes are that text in UTF-8. */
  text: { Ok: string } | { Err: string } | null;
}

export interface Load {
  script: Script;
  seed: number[];
  logRoom: number;
}

export interface Ask {
  notices: string[];
  /** Whether the payload is a question. */
  hasQuestion: boolean;
  answerSize: number;
  focus: number | null;
}

export type Request = { milliseconds: number } & ({ load: Load } | { ask: Ask });

export type Bot = (ask: Ask, question: Buffer) => Promise<void>;
