// Patterns are relative to the top of the repository, where scripts/lint runs eslint.
import js from "@eslint/js";
import globals from "globals";

const pageScripts = "crates/page/js/**/*.js";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: [pageScripts],
    languageOptions: { sourceType: "script" },
    // These files share one scope, which tsc sees whole and eslint only a file at a time.
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["tests/clients/**", "scripts/**", "bench/**"], languageOptions: { globals: globals.node } },
  { files: ["bench/lib/audit.js", "crates/takeover/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], ignores: ["tests/clients/**"], languageOptions: { globals: globals.browser } },
];
