import assert from "node:assert/strict";
import { mock } from "node:test";
import { inspectProcesses } from "../../core/agents/claude/liveness.ts";

Deno.test("on macOS, pids that cannot exist there are kept from ps, which would fail for all", () => {
  using stack = new DisposableStack();
  const { build, Command } = Deno;
  stack.defer(() => void Object.assign(Deno, { build, Command }));
  const spy = mock.fn(Command);
  Object.assign(Deno, { build: { ...build, os: "darwin" }, Command: spy });

  assert.equal(inspectProcesses([100_000]).size, 0);
  assert.deepEqual([...inspectProcesses([4_000_000, 1, -1]).keys()], [1]);
  assert.deepEqual(spy.mock.calls.map(({ arguments: [, { args }] }) => args.at(-1)), ["1"]);
});
