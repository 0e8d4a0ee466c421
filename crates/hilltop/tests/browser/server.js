// Starts the workbench, or a hill, on a loopback port.

import { spawn } from "node:child_process";
import { once } from "node:events";

export const serve = (cwd, ...flags) => start(cwd, "serve", ...flags);

export async function start(cwd, ...words) {
  const child = spawn(process.env.HILLTOP, words, { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const [line] = await Promise.race([once(child.stdout, "data"), ended]);
  const { origin, port } = new URL(String(line).match(/http\S+/)[0]);
  return { origin, port, stop: () => (child.kill("SIGINT"), ended) };
}
