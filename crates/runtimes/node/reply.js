// What comes of one exchange.

/** So many faults of one exchange keep their own message. */
const MAX_DETAILED = 3;

export class Fault {
  times = 1;

  /**
   * @param {"exception" | "timeout" | "no_reply" | "invalid_reply" | "out_of_memory"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    this.kind = kind;
    this.message = message.slice(0, 4000).toWellFormed();
  }
}

export class Reply {
  /** @type {Uint8Array | undefined} */
  answer;
  /** @type {Fault | undefined} */
  failure;
  /** Those that the bot carried on from. @type {Fault[] | undefined} */
  faults;
  /** @type {string[] | undefined} */
  log;
  sawRealClock = false;

  /** @param {Fault} fault */
  addFault(fault) {
    this.faults ??= [];
    const alike = this.faults.length >= MAX_DETAILED && this.faults.findLast(({ kind }) => kind === fault.kind);
    if (alike) alike.times++;
    else this.faults.push(fault);
  }

  /** All but the answer, as JSON. It is empty if there is nothing to tell. */
  details() {
    const { failure, faults, log, sawRealClock } = this;
    return failure || faults || log || sawRealClock ? JSON.stringify({ failure, faults, log, sawRealClock }) : "";
  }
}
