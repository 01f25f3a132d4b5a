import js from "@eslint/js";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc checks names, and knows the browser's
      eqeqeq: "error",
      "no-shadow": "error",
      "prefer-const": "error",
      "max-len": ["error", 120],
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Text from pools must stay text." })),
      ],
    },
  },
];
