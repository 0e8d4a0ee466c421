// An entry that is a module. The game's driver calls it for each record of a batch.

import { settle } from "./realm.js";
import { Fault } from "./reply.js";

const UNANSWERED = 0xff;
const { fill, indexOf, set } = Uint8Array.prototype;

/** @type {(realm: import("./realm.js").Realm, script: import("./types.js").Script, driver: string) => Promise<import("./types.js").Bot>} */
export async function loadBatches(realm, { source, fileName, files }, driver) {
  /** @param {unknown} thrown */
  function exception(thrown) {
    const fault = realm.describe(thrown);
    if (fault.kind === "exception" && realm.isInFocus()) realm.reply.addFault(fault);
    return fault.kind === "exception";
  }
  /** @param {string} cause */
  function invalid(cause) {
    if (realm.isInFocus()) realm.reply.addFault(new Fault("invalid_reply", `${cause}`));
  }
  const adopt = (await realm.load("driver", driver))({ exception, invalid });
  const handler = adopt((await realm.runModule(files.length > 0 ? realm.folder.asModule(fileName) : source, fileName)).exports);

  const { ArrayBuffer, Uint8Array: Bytes } = realm.builtIns;
  // Fresh memory for each question would cost more than the bot does.
  let [buffer, room] = [new ArrayBuffer(0), 0];

  return async ({ answerSize, focus }, question) => {
    if (question.length > room) buffer = new ArrayBuffer((room = 8 * Math.ceil(question.length / 4)));
    const [bytes, answer] = [new Bytes(buffer, 0, question.length), new Bytes(answerSize)];
    set.call(bytes, question);
    fill.call(answer, UNANSWERED);
    // A driver answers in order, so it is at the first gap.
    realm.isInFocus = () => focus === null || indexOf.call(answer, UNANSWERED) === focus;
    let length = answerSize;
    try {
      length = Number(handler(bytes, answer));
    } finally {
      realm.isInFocus = () => true;
      realm.reply.answer = new Uint8Array(answer).subarray(0, length);
    }
    await settle();
  };
}
