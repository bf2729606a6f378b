export default [
  {
    files: ["src/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(["document", "window", "history", "location", "localStorage", "DOMPoint"].map((name) => [name, "readonly"])),
    },
    rules: { eqeqeq: "error", "no-undef": "error", "no-unused-vars": "error", "no-unreachable": "error", "no-var": "error", "prefer-const": "error" },
  },
];
