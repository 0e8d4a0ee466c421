// Runs one entry, in a fresh realm for each match, until the host goes away.

import { loadBatches } from "./batches.js";
import { loadFunctions } from "./functions.js";
import { receive, send } from "./host-link.js";
import { Realm, finishTask } from "./realm.js";
import { loadWorker } from "./worker.js";

const NOTHING = new Uint8Array();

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
  // These two bytes say that it is ready, and has no mailbox.
  send("", NOTHING);

  for (;;) {
    const { request, payload } = receive();
    if ("load" in request) {
      // What the last match has left to report must not reach this one.
      await finishTask();
      [realm, bot] = [await Realm.create(sources, request.load, payload), undefined];
    }
    if (!realm) return;
    const reply = realm.begin(request.milliseconds);
    try {
      if ("ask" in request) await bot?.(request.ask, payload);
      else bot = await load(realm, request.load.script);
    } catch (thrown) {
      reply.failure = realm.describe(thrown);
      // The promise callbacks that it has left belong to this exchange.
      await finishTask();
    }
    reply.microseconds = realm.clock.lap();
    send(JSON.stringify(reply.summary()), reply.answer ?? NOTHING);
  }
}
