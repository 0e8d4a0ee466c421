// The worker's side of `drawing.js`. It is sent there as text, so it can use nothing else in this file.

/** @param {Promise<Record<string, unknown>>} renderer */
export function serve(renderer) {
  const scope = /** @type {Worker} */ (/** @type {unknown} */ (globalThis));
  const post = scope.postMessage.bind(scope);
  scope.addEventListener("message", async ({ data: { frame, view, ratio } }) => {
    try {
      const exports = await renderer;
      const draw = exports.$draw ?? exports.draw ?? exports.default;
      if (typeof draw !== "function") throw new Error("it has no function draw(context, frame, view)");
      const canvas = new OffscreenCanvas(Math.ceil(view.width * ratio) || 1, Math.ceil(view.height * ratio) || 1);
      const context = canvas.getContext("2d");
      context?.scale(ratio, ratio);
      await draw(context, frame, view);
      const picture = canvas.transferToImageBitmap();
      post(picture, [picture]);
    } catch (error) {
      const line = error instanceof Error ? error.stack?.match(/:(\d+):\d+\)?$/m)?.[1] : undefined;
      const isOwn = error instanceof Error && line && !error.message.startsWith("it has no function");
      post(`${isOwn ? `line ${line}: ` : ""}${error}`);
    }
  });
}
