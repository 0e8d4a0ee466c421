// Unpacks the film that the page holds. `docs/formats.md` describes it.

/**
 * @param {string} base64
 * @returns {Promise<Film>}
 */
export async function unpack(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const source = new ReadableStream({
    start(controller) {
      controller.enqueue(packed);
      controller.close();
    },
  });
  const reel = await new Response(source.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

  const indexLength = new DataView(reel).getUint32(0, true);
  /** @type {Omit<Film, "bytes"> & { lengths: number[] }} */
  const { lengths, ...index } = JSON.parse(new TextDecoder().decode(new Uint8Array(reel, 4, indexLength)));
  let end = 4 + indexLength;
  const ends = lengths.map((length) => (end += length));
  return { ...index, bytes: (frame) => new Uint8Array(reel, ends[frame] - lengths[frame], lengths[frame]) };
}
