// How `Api` keys a write, and when it sends one again.

import assert from "node:assert/strict";
import { Api, IDEMPOTENCY_HEADER, RUN_HEADER } from "../../protocol/rest.ts";

/** An `Api` that is given these answers in turn, and after them none. */
function answering(answers: (Response | undefined)[], retryForMs = 60_000) {
  const sent: Headers[] = [];
  const api = new Api({
    retryForMs,
    fetch(_, { headers }) {
      const answer = answers[sent.push(new Headers(headers)) - 1];
      return answer ? Promise.resolve(answer) : Promise.reject(new TypeError("Failed to fetch"));
    },
  });
  api.run = "first";
  return { api, sent: (header: string) => sent.map((headers) => headers.get(header)) };
}

Deno.test("a retry repeats the key and names the first attempt's daemon, and the next write has a new key", async () => {
  const done = () => Response.json({}, { headers: { [RUN_HEADER]: "second" } });
  const { api, sent } = answering([undefined, new Response("Bad gateway", { status: 502 }), done(), undefined, done()]);
  await api.post("/tasks");
  await api.delete("/sessions/1");
  const [task, , , end] = sent(IDEMPOTENCY_HEADER);
  assert.notEqual(task, end);
  assert.deepEqual(sent(IDEMPOTENCY_HEADER), [task, task, task, end, end]);
  assert.deepEqual(sent(RUN_HEADER), [null, "first", "first", null, "second"]);
});

Deno.test("a refusal, a sign-in and a cancelled upload are not sent again, and retries come to an end", async () => {
  const { api, sent } = answering([Response.json({ error: { code: "conflict", message: "No" } }, { status: 409 })]);
  await assert.rejects(api.post("/tasks"), { code: "conflict" });
  await assert.rejects(api.post("/auth/pair"), { code: "unreachable" });
  await assert.rejects(api.post("/images", new Blob(), { signal: AbortSignal.abort() }), { name: "AbortError" });
  assert.equal(sent(RUN_HEADER).length, 3);
  await assert.rejects(answering([], 1).api.post("/tasks"), /Check whether this worked/);
});
