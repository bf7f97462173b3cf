// Named here and not in deno.json, since `deno task` fetches whatever that names.

export * from "npm:fast-check@5.0.1";
