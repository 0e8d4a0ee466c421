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

/**
 * A game may number a frame by the turn that begins from it. What is said in that turn then comes with the
 * next frame, and this moves it back, so that a turn has one number.
 * @param {Film} film
 */
export function fileRemarksByTurn({ turns, remarks }) {
  for (let frame = 1; frame < turns.length; frame++) {
    const isEarlier = (/** @type {Remark} */ { turn }) => turn < turns[frame] && turn === turns[frame - 1];
    remarks[frame - 1] = remarks[frame - 1].concat(remarks[frame].filter(isEarlier));
    remarks[frame] = remarks[frame].filter((remark) => !isEarlier(remark));
  }
}
