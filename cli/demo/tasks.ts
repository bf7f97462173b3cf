// The tasks that the demo opens with, and what the scripted model does in each.

import { CHECK_FAILURE, REPOSITORIES } from "./repositories.ts";
import { ask, bash, type Block, type ModelRequest, QUESTIONS, say, tool } from "./scripts.ts";

export interface DemoTask {
  repo: string;
  branch: string;
  title: string;
  prompt: string;
  permissionMode?: string;
  /** One reply for each step of the turn. */
  steps(request: ModelRequest): Block[][];
}

function edit({ cwd }: ModelRequest, file: string, old_string: string, new_string: string): Block[][] {
  const file_path = `${cwd}/${file}`;
  return [[tool("Read", { file_path })], [tool("Edit", { file_path, old_string, new_string })]];
}

const SUM = "items.reduce((sum, item) => sum + item.price * item.quantity, 0)";

export const TASKS: DemoTask[] = [{
  repo: "shop",
  branch: "fix-cart-total",
  title: "Fix the cart total",
  prompt: "The cart's total counts items instead of adding up their prices. Fix it and commit.",
  permissionMode: "acceptEdits",
  steps: (request) => [
    ...edit(request, "cart.js", "items.length", SUM),
    [
      say("`total()` now multiplies each price by its quantity. I'll commit that."),
      bash(`git commit -am "Add up prices in the cart's total"`, { description: "Commit the fix" }),
    ],
    [say("Committed. The total is now the sum of **price × quantity** over all items.")],
  ],
}, {
  repo: "api",
  branch: "store-orders",
  title: "Store orders in a database",
  prompt: "Orders are lost on restart. Store them in a database.",
  steps: () => [[ask(QUESTIONS.database)], [say("Good choice. I'll start with an `orders` table.")]],
}, {
  repo: "shop",
  branch: "coupons",
  title: "Add coupons",
  prompt: "Let a coupon take a percentage off the cart.",
  permissionMode: "acceptEdits",
  steps: (request) => [
    ...edit(
      request,
      "cart.js",
      "total(items) {\n  return items.length;",
      "total(items, coupon) {\n  const discount = coupon?.percent ?? 0;\n  return items.length * (1 - discount / 100);",
    ),
    [say("`total()` takes an optional coupon now, and applies its percentage. Nothing is committed yet.")],
  ],
}, {
  repo: "handbook",
  branch: "proofread",
  title: "Proofread the handbook",
  prompt: "Proofread the handbook.",
  permissionMode: "acceptEdits",
  steps: (request) => [
    ...edit(request, "releases.md", "relase", "release"),
    [say("One typing error, in `releases.md`. It is fixed.")],
  ],
}];

const HINT = "This demo's model is scripted. Send one of these to see each kind of dialog:\n\n" +
  "- `@bash` or `@bashlong` asks to run a command\n- `@write` asks to write a file\n" +
  "- `@ask` or `@askmany` asks questions\n- `@plan`, in plan mode, proposes a plan\n- `@529` fails";

/** `total()` with both branches' changes. */
const RESOLVED = REPOSITORIES.shop!["cart.js"]!.replace(
  "total(items) {\n  return items.length;",
  `total(items, coupon) {\n  const discount = coupon?.percent ?? 0;\n  return ${SUM} * (1 - discount / 100);`,
);

/** For a prompt that is no task's, the model mends the demo's own check or conflict, or says how it works. */
export function improvise(request: ModelRequest): Block[][] {
  const { prompt } = request;
  if (prompt.includes(`\n${CHECK_FAILURE}\n`)) {
    return [...edit(request, "cart.js", "items.length", SUM), [say("`total()` adds up the prices now.")]];
  }
  if (!/^(Merge main|This branch could not land) .* in cart\.js\./.test(prompt)) return [[say(HINT)]];
  const merge =
    `git commit -qam "Work so far"; git merge -q main\ncat > cart.js <<'END'\n${RESOLVED}END\ngit commit -qa --no-edit`;
  return [[bash(merge, { description: "Merge main" })], [
    say("Merged. The coupon now applies to the sum of the prices."),
  ]];
}
