import js from "@eslint/js";
import globals from "globals";

// A page's scripts are joined into one, so each names what it takes from the others and what it gives them.
export default [
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
