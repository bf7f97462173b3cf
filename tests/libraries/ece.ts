// Named here and not in deno.json, since `deno task` fetches whatever that names.

export { default } from "npm:http_ece@1.2.1";
