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

export interface Request {
  milliseconds: number;
  answerSize: number;
  /** The one record whose log and faults are wanted, or -1 for all. */
  focus: number;
  /** Whether the payload is a question. */
  hasQuestion: boolean;
  payloadSize: number;
  /** Where the payload is in the frame, or 0 if it is in the shared file. */
  payloadAt: number;
  details: { load?: Load; notices?: string[] } | undefined;
}

export type Bot = (request: Request) => void;
