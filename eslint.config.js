import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target"] },
  js.configs.recommended,
  { files: ["examples/two-thirds/bots/*.js"], languageOptions: { globals: { average: "readonly" } } },
  { files: ["crates/runtimes/js/*.js"], languageOptions: { globals: { performance: "readonly" } } },
  { files: ["crates/runtimes/node/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["{crates,games,examples}/*/{viewer,debugger,pages,editor}/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["crates/hilltop/{tests,benches}/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["{games,examples}/*/bots/*.js", "crates/hilltop/tests/fixtures/*/*.js"], languageOptions: { globals: globals.worker } },
  {
    files: ["games/deepsea/bots/*.js", "crates/hilltop/tests/bots/*.js"],
    languageOptions: { globals: Object.fromEntries(["move", "ROCK", "PAPER", "SCISSORS", "STAY", "BREED"].map((name) => [name, "readonly"])) },
  },
];
