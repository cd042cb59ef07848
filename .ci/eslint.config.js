import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "generated/", "**/node_modules/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: "error",
      "no-unused-vars": ["error", { caughtErrorsIgnorePattern: "^_$" }],
      "no-var": "error",
      "prefer-const": "error",
      // Labels must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
];
