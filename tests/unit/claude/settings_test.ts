// Installing hooks in the user's settings.json, as people really save it.

import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { HOOK_TIMEOUTS } from "../../../core/agents/claude/hooks/events.ts";
import { applyChange, planChange, withHooks, withoutHooks } from "../../../core/agents/claude/hooks/settings.ts";
import { Sandbox } from "../../support/sandbox.ts";

const OURS = "'/data/hook'";
const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "say done" }] };

function assertRoundTrip(before: string): void {
  const installed = withHooks(before, OURS);
  const [was, now] = [before, installed].map((text) => parse(text.replace("\ufeff", "")));
  const hooks = Object.entries(HOOK_TIMEOUTS).map(([event, timeout]) => [
    event,
    [...was.hooks?.[event] ?? [], { hooks: [{ type: "command", command: OURS, timeout }] }],
  ]);
  assert.deepEqual(now, { ...was, hooks: { ...was.hooks, ...Object.fromEntries(hooks) } });
  assert.equal(withHooks(installed, OURS), installed);
  assert.equal(withoutHooks(installed, OURS), before);
  if (before.includes("\r\n")) assert.doesNotMatch(installed, /[^\r]\n/);
}

Deno.test("installing adds only the hooks, twice is once, and uninstalling gives back the same bytes", async () => {
  const settings = fc.record({
    model: fc.string(),
    hooks: fc.constantFrom({ Stop: [theirs] }, { PreToolUse: [theirs], PermissionRequest: [theirs, theirs] }),
    env: fc.dictionary(fc.constantFrom("A", "hooks"), fc.string()),
  }, { requiredKeys: ["model"] });
  const [indent, newline, mark] = [["", "  ", "    ", "\t"], ["\n", "\r\n"], ["", "\ufeff"]].map((all) =>
    fc.constantFrom(...all)
  );
  await fc.assert(
    fc.property(settings, indent!, newline!, mark!, (settings, indent, newline, mark) => {
      assertRoundTrip(`${mark}${JSON.stringify(settings, null, indent)}\n`.replaceAll("\n", newline));
    }),
    { seed: 7317 },
  );
  assertRoundTrip("{}");
  assertRoundTrip('{\n  // mine\n  "model":   "opus", /* for now */\n}\n');
});

Deno.test("uninstalling keeps a hook that the user put beside ours, and another daemon's", () => {
  const hooks = (...commands: string[]) =>
    JSON.stringify({ hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] } });
  assert.equal(withoutHooks(hooks(OURS, "say done", "'/other/hook'"), OURS), hooks("say done", "'/other/hook'"));
});

Deno.test("a linked file stays linked and private, and one that cannot be understood is left alone", async () => {
  await using sandbox = new Sandbox();
  const [link, target] = [join(sandbox.claudeDir, "settings.json"), join(sandbox.home, "dotfiles.json")];
  const plan = () => planChange(sandbox.claudeDir, (text) => withHooks(text, OURS));
  await Deno.mkdir(sandbox.claudeDir);
  await Deno.writeTextFile(target, "", { mode: 0o600 });
  await Deno.symlink(target, link);

  await applyChange(await plan());
  assert(Deno.lstatSync(link).isSymlink);
  assert.equal(Deno.statSync(target).mode! & 0o777, 0o600);
  assert(JSON.parse(await Deno.readTextFile(target)).hooks.Stop);

  const bad = [['{\n  "a": 1\n  "b": 2\n}', /line 3/], ['{"hooks": []}', /"hooks" should be an object/], [
    "[]",
    /the file/,
  ]] as const;
  for (const [text, message] of bad) {
    await Deno.writeTextFile(target, text);
    await assert.rejects(plan(), { message });
  }
});
