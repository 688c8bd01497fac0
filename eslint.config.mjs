import { createRequire } from "node:module";
import { realpathSync } from "node:fs";

// The repository has no node_modules, so the recommended rules are read from the running eslint.
const fromEslint = createRequire(realpathSync(process.argv[1]));
const { builtinRules } = fromEslint("eslint/use-at-your-own-risk");
const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended);

const globals = `AbortSignal TextEncoder URL WebSocket clearInterval clearTimeout console performance
  process setInterval setTimeout`.split(/\s+/);

export default [
  { ignores: ["target/"] },
  {
    languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) },
    rules: {
      ...Object.fromEntries(recommended.map(([name]) => [name, "error"])),
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // tsc knows the browser's names, and checks them.
  { files: ["**/pages/**"], rules: { "no-undef": "off" } },
];
