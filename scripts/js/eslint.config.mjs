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
  { files: ["tests/clients/**", "scripts/**", "bench/**", "tests/packages/**"], languageOptions: { globals: globals.node } },
  {
    files: ["bench/lib/audit.js", "crates/scripts/js/**", "crates/takeover/web/**", "crates/mcp/src/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/**"], ignores: ["tests/{clients,gallery}/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/gallery/**/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["tests/gallery/**/*.{jsx,worker.js}"],
    languageOptions: { globals: { ...globals.browser, report: "readonly" }, parserOptions: { ecmaFeatures: { jsx: true } } },
    // This rule does not see a component's use in JSX.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
];
