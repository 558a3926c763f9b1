// Patterns are relative to the top of the repository, where scripts/lint runs eslint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "crates/scripts/dist/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  { files: ["tests/clients/**", "scripts/**", "bench/**"], languageOptions: { globals: globals.node } },
  {
    files: ["bench/lib/audit.js", "crates/scripts/js/**", "crates/takeover/web/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/**"], ignores: ["tests/clients/**"], languageOptions: { globals: globals.browser } },
];
