// Named here and not in deno.json, since `deno task` fetches whatever that names.

export { WebSocket } from "npm:ws@8.23.4";
