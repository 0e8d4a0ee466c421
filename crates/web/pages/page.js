// What every page's script needs.

/**
 * @template {HTMLElement} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function find(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Like `fetch`, but a refusal is thrown, with the server's words.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function ask(address, options) {
  const response = await fetch(address, options).catch((cause) => {
    throw options?.signal?.aborted ? cause : new Error(document.body.dataset.silence);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} address */
export const fetchPage = async (address) => new DOMParser().parseFromString(await (await ask(address)).text(), "text/html");

/** @param {unknown} cause */
export const wordsOf = (cause) => (cause instanceof Error ? cause.message : String(cause));

/**
 * Makes a task of which only the latest call counts: each aborts the one before.
 * @template {unknown[]} Arguments
 * @param {(signal: AbortSignal, ...rest: Arguments) => Promise<void>} task
 * @param {(words: string) => void} onFailure
 * @returns {(...rest: Arguments) => void}
 */
export function latest(task, onFailure) {
  let controller = new AbortController();
  return (...rest) => {
    controller.abort();
    const { signal } = (controller = new AbortController());
    task(signal, ...rest).catch((cause) => signal.aborted || onFailure(wordsOf(cause)));
  };
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function pause(milliseconds, signal) {
  await new Promise((done) => setTimeout(done, milliseconds));
  signal?.throwIfAborted();
}
