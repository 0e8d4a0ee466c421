// When promise callbacks run. A call is answered with no turn of the event loop, as with many bots on one
// core each piece of code that a call passes through has to be fetched from memory again.

/** Runs promise callbacks until none is left, and reports unhandled rejections. It works only inside `inTask`. @type {() => void} */
export const settle = Reflect.get(process, "_tickCallback");

/** Runs `work` after a turn of the event loop, in which V8 collects garbage. @type {<T>(work: () => T) => Promise<T>} */
export const inTask = (work) =>
  new Promise((resolve, reject) =>
    setImmediate(() => {
      try {
        resolve(work());
      } catch (thrown) {
        reject(thrown);
      }
    }),
  );
