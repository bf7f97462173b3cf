// Named here and not in deno.json, since `deno task` fetches whatever that names.

export { default } from "npm:axe-core@4.14.1";
