// A JSON answer that holds one very long list.

import { setImmediate } from "node:timers/promises";

/** About 100 kB. Writing and compressing 20,000 changed files at once would hold up every terminal for 200 ms. */
const ITEMS_AT_ONCE = 500;

/** Like `Response.json({ [key]: items, ...rest })`, but other work runs between its parts. `rest` is not empty. */
export function largeJson(key: string, items: unknown[], rest: object): Response {
  if (items.length <= ITEMS_AT_ONCE) return Response.json({ [key]: items, ...rest });
  async function* parts(): AsyncGenerator<string> {
    yield `{${JSON.stringify(key)}:[`;
    for (let start = 0; start < items.length; start += ITEMS_AT_ONCE) {
      await setImmediate();
      yield (start > 0 ? "," : "") + JSON.stringify(items.slice(start, start + ITEMS_AT_ONCE)).slice(1, -1);
    }
    yield `],${JSON.stringify(rest).slice(1)}`;
  }
  const body = ReadableStream.from(parts()).pipeThrough(new TextEncoderStream());
  return new Response(body, { headers: { "content-type": "application/json" } });
}
