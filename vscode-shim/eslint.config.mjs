import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const noShell = "Start programs without a shell, with execFile or spawn.";

export default defineConfig({ ignores: ["out"] }, js.configs.recommended, ts.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  rules: {
    eqeqeq: "error",
    "no-undef": "off", // tsc checks the JavaScript files too
    "no-restricted-imports": ["error", { name: "node:child_process", importNames: ["exec", "execSync"], message: noShell }],
    "no-restricted-syntax": ["error", { selector: "Property[key.name='shell']", message: noShell }],
  },
});
