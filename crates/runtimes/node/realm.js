// One bot's world for one match: a V8 context with the globals that it would have on QuickJS.
//
// Whatever reaches the bot is made in its own context. If one of this context's objects slips through, it is frozen
// and cannot compile code, so it does not lead to Node's modules. Behind that stands the sandbox.

import util from "node:util";
import vm from "node:vm";

import { Clock } from "./clock.js";
import { Folder } from "./folder.js";
import { Fault, Reply } from "./reply.js";
import { inTask, settle } from "./tasks.js";

const OUR_FILE = "<hilltop>";
const OUT_OF_MEMORY = "RangeError: Array buffer allocation failed";

export class Realm {
  context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  /** Taken before the bot can replace them. @type {typeof globalThis} */
  builtIns = /** @type {any} */ (Object.fromEntries(["Array", "ArrayBuffer", "Uint8Array", "Error", "SyntaxError"].map((name) => [name, this.context[name]])));
  clock = new Clock();
  reply = new Reply();
  /** The allowance of the exchange in progress. */
  milliseconds = 0;
  /** The first rejection that nothing has handled. @type {{thrown: unknown} | undefined} */
  uncaught;
  /** Whether what the bot now logs or throws is wanted. */
  isInFocus = () => true;
  /** @type {Map<string, vm.SourceTextModule>} */
  #modules = new Map();
  #sources;
  /** Modules may share what they import, so one is linked at a time. @type {Promise<unknown>} */
  #linking = Promise.resolve();

  /**
   * @param {Record<string, string>} sources
   * @param {import("./types.js").Script} script
   * @param {Buffer} payload
   */
  constructor(sources, script, payload) {
    this.#sources = sources;
    this.folder = new Folder(this, script, payload);
  }

  /** @type {(sources: Record<string, string>, load: import("./types.js").Load, payload: Buffer) => Promise<Realm>} */
  static async create(sources, { script, seed, logRoom }, payload) {
    const realm = new Realm(sources, script, payload);
    const random = (await realm.load("random.js"))(seed);
    const webApis = (await realm.load("web-apis.js"))({
      random,
      encode: (/** @type {string} */ text) => realm.copyIn(Buffer.from(text)),
      decode: (/** @type {Uint8Array} */ bytes) => Buffer.from(bytes).toString(),
    });
    const wrap = (await realm.load("scope.js"))(webApis, { atob, btoa });
    const now = wrap(() => ((realm.reply.sawRealClock = true), realm.clock.read()));
    // The host cuts the log to its room. This only spares it a flood.
    let room = 2 * logRoom;
    /** @param {string} line */
    function log(line) {
      if (room > 0 && realm.isInFocus()) {
        (realm.reply.log ??= []).push(String(line).toWellFormed());
        room -= 16 + line.length;
      }
      return room > 0;
    }
    (await realm.load("environment.js"))({ now, random, log });
    if (script.files.length > 0) (await realm.load("require.js"))(realm.folder.host(), script.fileName);
    realm.clock.start();
    return realm;
  }

  /** Runs one of our modules in this realm, and gives its default export. @returns {Promise<any>} */
  async load(/** @type {string} */ name, source = this.#sources[name]) {
    const module = new vm.SourceTextModule(source, { context: this.context, identifier: `${OUR_FILE} ${name}` });
    await module.link(this.#import);
    await module.evaluate();
    return Reflect.get(module.namespace, "default");
  }

  /** @param {Uint8Array} bytes */
  copyIn(bytes) {
    return new this.builtIns.Uint8Array(bytes);
  }

  /** Begins an exchange, and gives its reply. @param {number} milliseconds */
  begin(milliseconds) {
    this.milliseconds = milliseconds;
    return (this.reply = new Reply());
  }

  /** The fault for a value that was thrown. Looking at it may run the bot's code, which may throw again. @param {any} thrown */
  describe(thrown) {
    let [text, stack] = ["a value that cannot be shown was thrown", ""];
    try {
      if (thrown instanceof Fault) return thrown;
      text = `${thrown}`.slice(0, 500).replaceAll("\n", " ");
      stack = typeof thrown?.stack === "string" ? thrown.stack : "";
    } catch {
      // What is known so far will do.
    }
    if (text === OUT_OF_MEMORY) return new Fault("out_of_memory", `it needed more memory than it may have\n${stack}`);
    const frames = stack.split("\n").filter((frame) => /^\s+at .*:\d/.test(frame) && !/<hilltop>|node:|\[eval/.test(frame));
    return new Fault("exception", [text, ...frames].join("\n"));
  }

  /** @type {(source: string, filename: string) => vm.Script} */
  compile(source, filename) {
    try {
      return new vm.Script(source, { filename, importModuleDynamically: (name) => this.#importLater(name, filename) });
    } catch (error) {
      throw new this.builtIns.SyntaxError(`${filename}: ${Object(error).message}`);
    }
  }

  /** @type {(source: string, name: string) => boolean} */
  isClassicScript(source, name) {
    try {
      return !name.endsWith(".mjs") && Boolean(new vm.Script(source));
    } catch {
      return false;
    }
  }

  /** Runs a classic script, and gives its value. @type {(source: string, name: string) => any} */
  runScript(source, name) {
    return this.compile(source, name).runInContext(this.context, { displayErrors: false });
  }

  /** Runs an ES module. Its exports are not given bare, as one of them may be `then`. @type {(source: string, name: string) => Promise<{exports: any}>} */
  async runModule(source, name) {
    const module = this.#declare(source, name);
    await module.link(this.#import);
    await inTask(() => void this.outcome(module.evaluate(), "its top level waits for a promise that nothing can fulfil"));
    this.uncaught = undefined;
    return { exports: module.namespace };
  }

  /** Runs promise callbacks, and gives what `value` has come to if it is a promise. @type {(value: unknown, ifPending: string) => unknown} */
  outcome(value, ifPending) {
    if (typeof value !== "object" || !util.types.isPromise(value)) return settle(), value;
    /** @type {{value: unknown} | {thrown: unknown} | undefined} */
    let outcome;
    Promise.prototype.then.call(value, (value) => void (outcome = { value }), (thrown) => void (outcome = { thrown }));
    settle();
    if (outcome && "value" in outcome) return outcome.value;
    throw outcome ? outcome.thrown : new Fault("exception", ifPending);
  }

  /** @type {(source: string, identifier: string) => vm.SourceTextModule} */
  #declare(source, identifier) {
    const module = new vm.SourceTextModule(source, { context: this.context, identifier, importModuleDynamically: (name) => this.#importLater(name, identifier) });
    this.#modules.set(identifier, module);
    return module;
  }

  /** @type {(name: string, base: {identifier: string}) => vm.SourceTextModule} */
  #import = (name, { identifier }) => {
    const path = this.folder.resolve(identifier, name);
    return this.#modules.get(path) ?? this.#declare(this.folder.asModule(path), path);
  };

  /** @type {(name: string, identifier: string) => Promise<vm.Module>} */
  async #importLater(name, identifier) {
    try {
      const module = this.#import(name, { identifier });
      const link = () => (module.status === "unlinked" ? module.link(this.#import) : undefined);
      await (this.#linking = this.#linking.then(link, link));
      await module.evaluate();
      return module;
    } catch (thrown) {
      throw thrown instanceof Error ? new this.builtIns.Error(thrown.message) : thrown;
    }
  }
}
