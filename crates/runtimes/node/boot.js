// Node's whole program. It can read no file of ours, so the other modules come in its first argument.

import vm from "node:vm";

/** By name. @type {Record<string, string>} */
const sources = JSON.parse(process.argv[1]);
/** @type {Map<string, vm.Module>} */
const modules = new Map();
const [stub, require] = [["default"], process.getBuiltinModule];

/** @param {string} name */
function find(name) {
  const module =
    modules.get(name) ??
    (name in sources
      ? new vm.SourceTextModule(sources[name], { identifier: `<hilltop> ${name}` })
      : new vm.SyntheticModule(stub, function () {
          this.setExport("default", require(name));
        }));
  modules.set(name, module);
  return module;
}

const main = find("./main.js");
await main.link(find);
await main.evaluate();
await Reflect.get(main.namespace, "serve")(sources);
