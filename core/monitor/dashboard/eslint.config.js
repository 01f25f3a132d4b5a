import js from "@eslint/js";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];
const message = "Text from pools must stay text.";

export default [
  { ignores: ["vendor"] },
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc checks names, and knows the browser's
      eqeqeq: "error",
      "no-shadow": "error",
      "prefer-const": "error",
      "max-len": ["error", 120],
      "no-restricted-syntax": ["error", { selector: "Identifier[name=dangerouslySetInnerHTML]", message }],
      "no-restricted-properties": ["error", ...markupSinks.map((property) => ({ property, message }))],
    },
  },
];
