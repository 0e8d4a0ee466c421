// Questions about a trace that span many steps.

/**
 * The bot's code as a step finds it, and the last write to each half of each line.
 * @param {BotTrace} trace
 * @param {number} index
 */
export function codeAt(trace, index) {
  /** @type {Lines} */
  const code = [[...trace.code[0]], [...trace.code[1]]];
  /** @type {(Write | undefined)[][]} */
  const writes = [[], []];
  for (const write of trace.writes) {
    if (write.seen > index) break;
    const part = write.part === "action" ? 0 : 1;
    code[part][write.line] = write.id;
    writes[part][write.line] = write;
  }
  return { code, writes };
}

/**
 * The nearest step beyond `from` at which a line fires or is found overwritten, if there is one.
 * @param {BotTrace} trace
 * @param {number} from
 * @param {1 | -1} way
 * @param {{ fires: Set<number>, overwritten: Set<number> }} breaks
 */
export function nextBreak(trace, from, way, { fires, overwritten }) {
  const changes = new Set(trace.writes.filter(({ line }) => overwritten.has(line)).map(({ seen }) => seen));
  for (let index = from + way; index >= 0 && index < trace.steps.length; index += way) {
    if (changes.has(index) || fires.has(trace.steps[index].line)) return index;
  }
  return null;
}
