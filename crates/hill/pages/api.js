// Calls the hill's API as the visitor of this page.

/** A request that the hill has refused. */
export class Refusal extends Error {
  /** @param {{ error: string, diagnostics?: Finding[] }} answer */
  constructor({ error, diagnostics = [] }) {
    super(error);
    this.diagnostics = diagnostics;
  }
}

/**
 * Gives the JSON of the answer, which is empty if there is none.
 * @param {string} method
 * @param {string} address
 * @param {Blob | Record<string, unknown>} [body] A file, or fields to send as JSON.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Record<string, any>>}
 */
export async function call(method, address, body, signal) {
  const isFile = body instanceof Blob;
  const headers = { "x-csrf-token": document.body.dataset.csrf ?? "", "content-type": isFile ? "application/octet-stream" : "application/json" };
  const response = await fetch(address, { method, headers, body: isFile ? body : JSON.stringify(body), signal }).catch((cause) => {
    throw signal?.aborted ? cause : new Error(document.body.dataset.silence);
  });
  // A proxy's refusal is not JSON.
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal({ error: `the hill answered with ${response.status}`, ...answer });
  return answer;
}
