import js from "@eslint/js";

// Undefined names are left to the type check, which knows the browser's.
const rules = {
  "no-undef": "off",
  eqeqeq: "error",
  "no-eval": "error",
  "prefer-const": "error",
  "max-len": ["error", 100],
};

export default [js.configs.recommended, { rules }];
