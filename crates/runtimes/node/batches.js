// An entry that is a module. The game's driver calls it for each record of a batch.

import { copyPayload } from "./host-link.js";
import { Fault } from "./reply.js";
import { settle } from "./tasks.js";

const UNANSWERED = 0xff;
const { fill, indexOf } = Uint8Array.prototype;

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

  return (request) => {
    const { answerSize, focus, payloadSize } = request;
    if (payloadSize > room) buffer = new ArrayBuffer((room = 8 * Math.ceil(payloadSize / 4)));
    const [bytes, answer] = [new Bytes(buffer, 0, payloadSize), new Bytes(answerSize)];
    copyPayload(request, new Uint8Array(buffer, 0, payloadSize));
    fill.call(answer, UNANSWERED);
    // A driver answers in order, so it is at the first gap.
    realm.isInFocus = () => focus < 0 || indexOf.call(answer, UNANSWERED) === focus;
    let length = answerSize;
    try {
      length = Number(handler(bytes, answer));
    } finally {
      realm.isInFocus = () => true;
      realm.reply.answer = new Uint8Array(answer).subarray(0, length);
    }
    settle();
  };
}
