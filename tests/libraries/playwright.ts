// Named here and not in deno.json, since `deno task` fetches whatever that names.

export * from "npm:playwright-core@1.66.1";
