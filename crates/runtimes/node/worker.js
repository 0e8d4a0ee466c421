// A classic worker script, and its event loop. It takes the same steps as `src/javascript/worker.rs`.

import { payload } from "./host-link.js";
import { Fault } from "./reply.js";
import { inTask, settle } from "./tasks.js";

/** Between messages, pending timers run, then those that they set, and so on this many times. */
const IDLE_ROUNDS = 4;
/** After a callback that went unanswered, as its late reply may still be on the way. */
const OVERDUE_ROUNDS = 5000;

/** @type {(thrown: unknown) => thrown is Fault} */
const isMinor = (thrown) => thrown instanceof Fault && ["exception", "no_reply"].includes(thrown.kind);

/** @type {(realm: import("./realm.js").Realm, script: import("./types.js").Script) => Promise<import("./types.js").Bot>} */
export async function loadWorker(realm, { source, fileName, files }) {
  const { clock, context } = realm;
  /** The most bytes that the answer may have, while one is awaited. @type {number | undefined} */
  let room;

  /** @param {string} text */
  function post(text) {
    if (room === undefined) return;
    const bytes = Buffer.from(`${text}`);
    if (bytes.length <= room) realm.reply.answer = bytes;
    else realm.reply.failure = new Fault("invalid_reply", `it is longer than ${room} bytes`);
    room = undefined;
  }

  // The scope takes `performance.now` for its timers, which are not to count as a look at the real clock.
  const { now } = context.performance;
  context.performance.now = () => clock.now();
  const controls = (await realm.load("worker.js"))({ post, isAwaited: () => room !== undefined, waitUntil: (/** @type {number} */ time) => clock.waitUntil(time) });
  context.performance.now = now;
  (await realm.load("worker-errors.js"))(controls);

  /** The fault for an uncaught exception, once the bot's own `onerror` has seen it. @param {unknown} thrown */
  function report(thrown) {
    const fault = realm.describe(thrown);
    try {
      if (fault.kind === "exception") controls.reportError(thrown);
    } catch {
      // The first exception is the one to report.
    }
    return fault;
  }

  /** Runs a task and the promise callbacks that it leaves, and throws the first fault. @param {() => unknown} work */
  function task(work) {
    let isTrue = false;
    /** @type {Fault | undefined} */
    let fault;
    try {
      isTrue = work() === true;
    } catch (thrown) {
      fault = report(thrown);
    }
    settle();
    fault ??= realm.uncaught && realm.describe(realm.uncaught.thrown);
    realm.uncaught = undefined;
    if (fault) throw fault;
    return isTrue;
  }

  /** Records an exception that costs the bot no answer. Worse faults end the exchange. @param {unknown} thrown */
  function carryOn(thrown) {
    const fault = realm.describe(thrown);
    if (!isMinor(fault)) throw fault;
    realm.reply.addFault(fault);
  }

  /** @param {() => unknown} work */
  function tryTask(work) {
    try {
      task(work);
    } catch (thrown) {
      carryOn(thrown);
    }
  }

  /** Lets time pass between messages, so that a late reply is not taken for the next one. @param {number} rounds */
  function idle(rounds) {
    for (let round = 0; round < rounds; round++) {
      const pending = controls.pendingTimers(round === 0);
      if (pending.length === 0) break;
      for (let index = 0; index < pending.length; index++) tryTask(() => controls.runTimer(pending[index]));
    }
  }

  /** @param {string} question */
  function awaitAnswer(question) {
    const deadline = clock.now() + realm.milliseconds;
    task(() => controls.deliver(question));
    while (room !== undefined) {
      if (task(() => controls.runTimerDueBy(deadline))) continue;
      clock.waitUntil(deadline);
      throw new Fault("no_reply", `it posted no message within ${(realm.milliseconds / 1000).toFixed(1)} s`);
    }
  }

  // As in a browser, a script that throws keeps the handlers that it had set.
  const isModule = files.length > 0 && !realm.isClassicScript(source, fileName);
  if (isModule) await realm.runModule(source, fileName).catch(carryOn);
  else await inTask(() => tryTask(() => realm.runScript(source, fileName)));
  await inTask(() => idle(IDLE_ROUNDS));

  return (request) => {
    for (const notice of request.details?.notices ?? []) {
      tryTask(() => controls.deliver(notice));
      idle(IDLE_ROUNDS);
    }
    if (!request.hasQuestion) return;
    room = request.answerSize;
    try {
      awaitAnswer(payload(request).toString());
    } catch (fault) {
      room = undefined;
      if (isMinor(fault)) idle(OVERDUE_ROUNDS);
      throw fault;
    }
    idle(IDLE_ROUNDS);
  };
}
