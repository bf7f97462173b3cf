// Named here and not in deno.json, since `deno task` fetches whatever that names.

export { install } from "npm:@sinonjs/fake-timers@15.5.0";
