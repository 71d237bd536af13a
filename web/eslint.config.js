import js from "@eslint/js";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc", "write"];

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names
      "no-shadow": "error",
      "prefer-const": "error",
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Text must stay text." })),
      ],
    },
  },
];
