// An entry whose functions are called.

import { decode, encode } from "./data.js";
import { payload } from "./host-link.js";
import { Fault } from "./reply.js";
import { inTask, settle } from "./tasks.js";

/**
 * @typedef {import("./realm.js").Realm} Realm
 * @typedef {import("./types.js").Calls} Calls
 */

/** Runs a file whose names become globals. @type {(realm: Realm, prelude: Calls["preludes"][number]) => Promise<void>} */
async function runPrelude(realm, { name, source, mayBeModule }) {
  if (mayBeModule && !realm.isClassicScript(source, name)) {
    Object.assign(realm.context, (await realm.runModule(source, name)).exports);
    return;
  }
  realm.runScript(source, name);
  // What it exports is not the bot's.
  realm.runScript("globalThis.exports = globalThis.module.exports = {}", name);
}

/**
 * Gives the file's value or its exports, and a function that evaluates a name at its top level.
 * @type {(realm: Realm, name: string, calls: Calls) => Promise<{value: unknown, lookUp: unknown}>}
 */
async function runPosted(realm, name, { wrapped, module }) {
  const source = wrapped.find((source) => realm.isClassicScript(source, ""));
  if (source === undefined && module !== null) {
    const { exports } = await realm.runModule(module, name);
    return { value: exports, lookUp: exports.$lookUp };
  }
  const ran = Reflect.apply(realm.runScript(source ?? wrapped[0], name), realm.context.exports, []);
  await inTask(settle);
  return { value: ran[0], lookUp: ran[1] };
}

/** @type {(realm: Realm, script: import("./types.js").Script, calls: Calls) => Promise<import("./types.js").Bot>} */
export async function loadFunctions(realm, { fileName, source, stem }, calls) {
  const helpers = (await realm.load("functions.js"))();
  const makers = { ...helpers, ...realm.runScript("({ list: () => [], dictionary: () => ({}) })", "<hilltop>") };
  for (const prelude of calls.preludes) await runPrelude(realm, prelude);
  const given = helpers.globals();
  const handler = helpers.adopt(calls.function, { ...(await runPosted(realm, fileName, calls)), source, stem }, given);
  if (!handler) throw new Fault("exception", `it has no function \`${calls.function}\``);

  return (request) => {
    const call = decode(payload(request), makers);
    const value = realm.outcome(handler(call[0], call[1], call[2]), "it gave a promise that nothing can fulfil");
    realm.reply.answer = encode(value, request.answerSize, makers);
  };
}
