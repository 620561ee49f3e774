import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv", "pysolve/workbench/static/codemirror.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
