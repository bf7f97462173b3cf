// This release's number, which is written in deno.json alone.

import config from "../deno.json" with { type: "json" };

export const VERSION: string = config.version;
