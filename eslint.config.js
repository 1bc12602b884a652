import js from "@eslint/js";
import globals from "globals";

const writesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["**/*", "!scripts/", "!scripts/**"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": ["error", ...writesMarkup.map((property) => ({ property, message: "Use dom.js." }))],
    },
  },
];
