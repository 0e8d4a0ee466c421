// Visits a workbench of its own.

import { serve } from "./server.js";
import { folder, watchedPage } from "./support.js";

export async function visit(t, database) {
  const workbench = { server: await serve(folder, `--db=${database}`, "--port=0") };
  const page = await watchedPage(t, (address) => address.startsWith(workbench.server.origin));
  t.after(() => workbench.server.stop());
  const restart = async () => {
    await workbench.server.stop();
    workbench.server = await serve(folder, `--db=${database}`, `--port=${workbench.server.port}`);
  };
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  return { page, restart, press, origin: workbench.server.origin, go: (path) => page.goto(workbench.server.origin + path) };
}

export const viewer = (page) => page.frameLocator("iframe");
export const source = (page) => page.getByLabel("Source");
export const checked = (page, words) => page.locator('#diagnostics[aria-busy="false"]').filter({ hasText: words }).waitFor();
