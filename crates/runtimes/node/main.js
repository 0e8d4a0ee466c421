// Runs one entry, in a fresh realm for each match, until the host goes away.

import { loadBatches } from "./batches.js";
import { loadFunctions } from "./functions.js";
import { payload, receive, sayReady, send } from "./host-link.js";
import { Realm } from "./realm.js";
import { inTask, settle } from "./tasks.js";
import { loadWorker } from "./worker.js";

const QUESTIONS_IN_A_TASK = 256;

/** @type {(realm: Realm, script: import("./types.js").Script) => Promise<import("./types.js").Bot>} */
function load(realm, script) {
  if (script.calls) return loadFunctions(realm, script, script.calls);
  return script.driver ? loadBatches(realm, script, script.driver) : loadWorker(realm, script);
}

/** @param {Record<string, string>} sources Our modules, by name. */
export async function serve(sources) {
  /** @type {Realm | undefined} */
  let realm;
  /** @type {import("./types.js").Bot | undefined} */
  let bot;
  /** @param {unknown} thrown */
  const noteUncaught = (thrown) => void (realm && (realm.uncaught ??= { thrown }));
  process.on("unhandledRejection", noteUncaught).on("uncaughtException", noteUncaught);
  sayReady();

  /** Answers some questions. It stops early at a request to load, and gives that. */
  function answerQuestions() {
    for (let count = 0; count < QUESTIONS_IN_A_TASK; count++) {
      const request = receive();
      if (request.details?.load || !realm) return request;
      const reply = realm.begin(request.milliseconds);
      try {
        bot?.(request);
      } catch (thrown) {
        reply.failure = realm.describe(thrown);
        // The promise callbacks that it has left belong to this exchange.
        settle();
      }
      send(reply, realm.clock.lap());
    }
    return undefined;
  }

  for (;;) {
    const request = await inTask(answerQuestions);
    if (!request?.details?.load) continue;
    // What the last match has left to report must not reach this one.
    await inTask(settle);
    [realm, bot] = [await Realm.create(sources, request.details.load, Buffer.from(payload(request))), undefined];
    const reply = realm.begin(request.milliseconds);
    try {
      bot = await load(realm, request.details.load.script);
    } catch (thrown) {
      reply.failure = realm.describe(thrown);
      await inTask(settle);
    }
    send(reply, realm.clock.lap());
  }
}
