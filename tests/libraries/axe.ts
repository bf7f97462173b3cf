// Named here and not in deno.json, since `deno task` fetches whatever that names.

export type { AxeResults } from "npm:axe-core@4.14.1";
export { default as axeSource } from "npm:axe-core@4.14.1/axe.min.js" with { type: "text" };
