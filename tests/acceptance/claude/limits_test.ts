// Usage windows, limits and costs with the real Claude Code. Its own way of going on is tested among the faults.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Rig } from "../../support/claude_rig.ts";
import { promptsOf, untilUsage } from "../../support/limits.ts";
import { shimOf, untilGone } from "../../support/shims.ts";

Deno.test("a limit holds every session and new ones, and after a reboot each stopped turn goes on once", async (t) => {
  const statusLine = { type: "command", command: `grep -o '"seven_day"' || echo "it's mine"` };
  await using rig = await Rig.start({ subscription: true, settings: { statusLine } });
  const [apple, pear] = await Promise.all([rig.claude({ prompt: "Apple" }), rig.claude()]);

  await t.step("the windows are read, and the user's status line gets the same input", async () => {
    const { items, costs } = await untilUsage(rig, ({ items }) => items.length === 2);
    assert.partialDeepStrictEqual(items, [
      { agent: "claude", window: "five_hour", usedPercent: 42 },
      { agent: "claude", window: "seven_day", usedPercent: 17 },
    ]);
    assert.deepEqual(costs, {});
    const { model, effort } = await apple.finished("Apple");
    assert.match(`${model} ${effort}`, /^claude-\S+ (medium|high)$/);
    await apple.terminal().shows(/"seven_day"/);
    await pear.terminal().shows(/it's mine/);
    await apple.post("read");
  });

  await t.step("a far reset opens a menu, which is closed, and the user can try before the reset", async () => {
    await apple.prompt("Apple 2 @limit:200000");
    const { outcome } = await apple.until(({ limitWait, activity }) => limitWait && activity === "idle");
    assert.partialDeepStrictEqual(outcome, { kind: "limit", resetsAt: rig.model.subscription.resetsAt });
    assert.deepEqual(await rig.attention(), ["limit"]);
    rig.model.subscription.resetsAt = 0;
    await rig.daemon.api.delete("/usage/limits/claude");
    await apple.finished("usage limit has reset");
  });

  await t.step("Stop cancels the wait, Claude's own included", async () => {
    await pear.prompt("Pear @limit:1000");
    await pear.until(({ limitWait, activity }) => limitWait && activity === "idle");
    await pear.prompt("Pear 2");
    await pear.post("interrupt", { pause: true });
    assert.doesNotMatch(await pear.terminal().shows(/hit your/), /Continuing automatically/);
    rig.model.subscription.resetsAt = 0;
    await rig.daemon.api.delete("/usage/limits/claude");
  });

  await t.step("the reboot", async () => {
    await apple.prompt("Apple 3 @limit:12");
    const before = await apple.until(({ limitWait, activity }) => limitWait && activity === "idle");
    assert.deepEqual(await apple.prompt("Apple 4"), { queued: true });
    await apple.post("continue");
    const plum = await rig.claude({ prompt: "!touch plum" });
    await rig.daemon.stop("SIGKILL");
    Deno.kill(shimOf(before), "SIGKILL");
    await untilGone(before.pid!);
    await rig.daemon.start();

    await rig.daemon.untilSession(null, ({ outcome }) => outcome?.message.includes("Apple 4"));
    await plum.finished("touch plum");
    assert.deepEqual(promptsOf(rig, "Apple"), [
      ...["Apple", "Apple 2 @limit:200000 (refused)", "continue"],
      ...["Apple 3 @limit:12 (refused)", "continue", "Apple 4"],
    ]);
    assert.deepEqual(promptsOf(rig, "touch plum"), ["\\!touch plum"]);
    assert(!rig.has("plum"));
    assert.deepEqual(promptsOf(rig, "Pear"), ["Pear @limit:1000 (refused)"]);
    assert.partialDeepStrictEqual((await pear.get()).queue, [{ text: "Pear 2", pausedBy: "stop" }]);
  });
});

Deno.test("with an API key a task has a cost, though the project's status line hangs", async () => {
  await using rig = await Rig.start({ settings: { statusLine: { type: "command", command: "touch by-user" } } });
  const statusLine = { type: "command", command: "touch by-project; while kill -0 $PPID; do sleep 1; done" };
  await Deno.mkdir(join(rig.project, ".claude"));
  await Deno.writeTextFile(join(rig.project, ".claude/settings.json"), JSON.stringify({ statusLine }));
  const script = "git init -q && git commit -q --allow-empty -m Start";
  await new Deno.Command("sh", { args: ["-c", script], cwd: rig.project, env: rig.sandbox.env, clearEnv: true })
    .output();
  await rig.daemon.api.post("/repos", { path: rig.project });

  const session = await rig.claude({ prompt: "One" });
  const worktreeId = (await session.finished("One")).worktreeId!;
  const { costs } = await untilUsage(rig, ({ costs }) => costs[worktreeId]);
  await session.prompt("Two");
  const { items } = await untilUsage(rig, (now) => now.costs[worktreeId]! > costs[worktreeId]!);
  assert.deepEqual([items, rig.has("by-project"), rig.has("by-user")], [[], true, false]);
});
