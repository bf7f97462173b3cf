// Permissions, answered from outside the terminal, and checked by their effect.

import assert from "node:assert/strict";
import { join } from "node:path";
import { isAtLeast } from "../../support/claude.ts";
import { PATHS, Rig } from "../../support/claude_rig.ts";
import { bash, type Script } from "../../support/scripted_model.ts";

const STALE = { status: 409, code: "stale_dialog" };

/** 2.1.159 cancels the rest of a reply's commands once one is denied, so there each comes in a reply of its own. */
function touching(...names: string[]): Script {
  const calls = () => names.map((name) => bash(`touch ${name}.txt`));
  return () => isAtLeast("2.1.159") && !isAtLeast("2.1.175") ? calls().map((call) => [call]) : [calls()];
}

for (const path of PATHS) {
  Deno.test(`by ${path}: three commands in one turn are allowed, denied with a reason, and allowed`, async () => {
    await using rig = await Rig.start({ path, scripts: { three: touching("first", "second", "third") } });
    const claude = await rig.claude({ prompt: "Make them @three" });

    const first = await claude.dialog();
    assert.deepEqual([first.kind, first.detail, first.truncated], ["permission", "touch first.txt", undefined]);
    assert.equal(first.options.find(({ intent }) => intent === "allow")?.label, path === "hook" ? "Allow once" : "Yes");
    assert.equal((await claude.get()).waitingFor, "permission prompt");
    await claude.choose(first, "allow");

    const second = await claude.dialog();
    assert.equal(second.detail, "touch second.txt");
    await claude.choose(second, "deny", "Use make instead");

    const third = await claude.dialog();
    assert.equal(third.detail, "touch third.txt");
    await rig.daemon.client.answer(claude.id, { dialogId: third.id, optionId: "allow" });

    await claude.finished();
    assert.deepEqual(["first.txt", "second.txt", "third.txt"].map((name) => rig.has(name)), [true, false, true]);
    assert.match((await rig.results(3))[1]!, /Use make instead/);
    const log = await Deno.readTextFile(join(rig.sandbox.dataDir, "daemon.log"));
    assert.equal(log.match(/"dialog.answered".*"device":"/g)?.length, 3);
    assert.doesNotMatch(log, /Use make|touch/);
  });

  Deno.test(`by ${path}: a late, repeated or second answer touches nothing, though the next dialog looks the same`, async () => {
    const count = () => bash("echo ran >> count.txt");
    await using rig = await Rig.start({ path, scripts: { thrice: () => [[count(), count(), count()]] } });
    const claude = await rig.claude({ prompt: "Count @thrice" });

    const first = await claude.dialog();
    const race = await Promise.allSettled([claude.choose(first, "allow"), claude.choose(first, "allow")]);
    assert.deepEqual(race.map((result) => result.status === "rejected" && result.reason.code).sort(), [
      false,
      "stale_dialog",
    ]);

    const second = await claude.dialog();
    assert.equal(second.detail, first.detail);
    await assert.rejects(claude.choose(first, "allow"), STALE);
    await claude.terminal().answer(/❯ 1\. Yes/, "1");

    const third = await claude.dialog();
    await assert.rejects(claude.choose(second, "allow"), STALE);
    await assert.rejects(claude.answer(third, { optionId: "perhaps" }), { status: 400 });
    await claude.choose(third, "deny");

    assert.equal((await claude.idle()).outcome, null);
    assert.equal(await Deno.readTextFile(join(rig.project, "count.txt")), "ran\nran\n");
    assert.equal(rig.model.requests.length, 1, "a bare denial ends the turn");
  });

  Deno.test(`by ${path}: always allow says what it grants, and grants it`, async () => {
    const command = () => [bash("git init -q")];
    await using rig = await Rig.start({ path, scripts: { twice: () => [command(), command()] } });
    const claude = await rig.claude({ prompt: "Set up @twice" });

    const dialog = await claude.dialog();
    assert.match(dialog.options.find(({ intent }) => intent === "allow_always")!.label, /git init/);
    await claude.choose(dialog, "allow_always");
    await claude.finished();
    assert(rig.has(".git"));
    assert.match(await Deno.readTextFile(join(rig.project, ".claude/settings.local.json")), /git init/);
  });

  Deno.test(`by ${path}: a command longer than a phone's screen is shown whole, and an edit as a diff`, async () => {
    await using rig = await Rig.start({ path });
    await Deno.writeTextFile(join(rig.project, "cart.js"), "export const total = (items) => items.length;\n");
    const claude = await rig.claude({ prompt: "Build @bashlong", cols: 45, rows: 30 });

    const command = await claude.dialog();
    assert.match(command.detail, /^touch built\.txt .{3000,} the-very-end\.txt$/);
    assert(!command.truncated);
    await claude.choose(command, "allow");
    await claude.finished();
    assert(rig.has("the-very-end.txt"));

    await claude.prompt("Fix it @edit");
    const edit = await claude.dialog();
    assert.equal(edit.format, "diff", JSON.stringify(edit));
    assert.match(edit.detail, /cart\.js\n@@.*\n-items\.length\n\+sum\(items\)\n$/);
    await claude.choose(edit, "allow");

    await claude.prompt("Add one @write");
    const write = await claude.dialog();
    assert.match(write.detail, /\+export const answer = 42;/);
    await claude.choose(write, "deny", "Not that file");
    await rig.model.request(({ results }) => results.some(({ text }) => text.includes("Not that file")));
    assert.match(await Deno.readTextFile(join(rig.project, "cart.js")), /sum\(items\)/);
    assert(!rig.has("new.js"));
  });

  Deno.test(`by ${path}: of two Reads at once, one is answered by keyboard and the other from outside`, async () => {
    await using rig = await Rig.start({ path });
    const files = ["apples", "pears"].map((name) => join(rig.sandbox.root, `${name}.txt`));
    for (const file of files) await Deno.writeTextFile(file, `the secret of ${file}`);
    const claude = await rig.claude({ prompt: `Read them @read:${files.join(" ")}` });
    const terminal = claude.terminal();

    await claude.dialog();
    const asked = (await terminal.shows(/Read file[^]*❯ 1\. Yes/)).split("Read file")[1]!;
    const [first, second] = asked.includes("apples") ? ["apples", "pears"] : ["pears", "apples"];
    await terminal.answer(/❯ 1\. Yes/, "1");
    await terminal.shows(new RegExp(`Read file[^]*${second}`));
    const { dialog } = await claude.until(({ dialog }) => dialog?.detail.includes(second!));
    await claude.choose(dialog!, "deny", "Leave that one");

    const results = (await rig.results(2)).join("\n");
    assert.deepEqual(results.match(/(?<=the secret of \S+)\b(apples|pears)/g), [first]);
    assert.match(results, /Leave that one/);
    assert.equal((await claude.finished()).dialog, null);
  });

  Deno.test(`by ${path}: a subagent's request shows, and is answered`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude({ prompt: "Delegate @agentbash" });

    const dialog = await claude.dialog();
    assert.deepEqual([dialog.detail, dialog.subagent], ["touch built.txt", "general-purpose"]);
    await claude.choose(dialog, "allow");
    await rig.model.request(({ prompt, results }) => prompt.includes("Build it") && results.length > 0);
    assert(rig.has("built.txt"));
  });

  Deno.test(`by ${path}: an answer leaves a draft in the terminal as it was`, async () => {
    await using rig = await Rig.start({ path });
    const claude = await rig.claude({ prompt: "Wait @hold then @bash" });
    const terminal = claude.terminal();
    await rig.model.request("Wait");
    await terminal.shows(/^[·✢*✳✶✻✽] \S+…/m);
    terminal.type("and then 12");
    await terminal.shows(/❯.and then 12/);
    rig.model.release();

    await claude.choose(await claude.dialog(), "allow");
    await claude.finished();
    assert(rig.has("built.txt"));
    await terminal.shows(/Done\.[^]*❯.and then 12\s*\n─/);
  });
}

Deno.test("a subagent's request goes to the terminal while someone is at it", async () => {
  await using rig = await Rig.start();
  const claude = await rig.claude({ prompt: "Delegate @agentbash" });
  await claude.dialog();

  await claude.terminal().answer(/❯ 1\. Yes/, "1");
  await claude.until(({ activity }) => activity === "idle");
  assert(rig.has("built.txt"));
});

Deno.test("a request that the user's own hook answers leaves the queue while its command still runs", async () => {
  const decision = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
  const command = `cat gate > /dev/null; echo '${JSON.stringify(decision)}'`;
  await using rig = await Rig.start({
    settings: { hooks: { PermissionRequest: [{ hooks: [{ type: "command", command }] }] } },
  });
  await new Deno.Command("mkfifo", { args: ["gate", "slow"], cwd: rig.project }).output();
  const claude = await rig.claude({ prompt: "Build @bash:touch built.txt && cat slow" });

  const dialog = await claude.dialog();
  // Now and then Claude leaves its registry saying "waiting" at this point. The test makes that certain.
  const registry = join(rig.sandbox.claudeDir, "sessions", `${(await claude.get()).pid}.json`);
  const waiting = await Deno.readFile(registry);
  Deno.kill(rig.daemon.pid, "SIGSTOP");
  await Deno.writeTextFile(join(rig.project, "gate"), "");
  const slow = await Deno.open(join(rig.project, "slow"), { write: true });
  await Deno.writeFile(registry, waiting);
  Deno.kill(rig.daemon.pid, "SIGCONT");

  await claude.until(({ activity, dialog }) => activity === "busy" && !dialog);
  await assert.rejects(claude.choose(dialog, "deny"), STALE);
  slow.close();
  await claude.finished();
  assert(rig.has("built.txt"));
});

Deno.test("a request that the user's own hook denies at once never takes the place of the next", async () => {
  const decision = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "deny" } } };
  const command = `! grep -q first.txt || echo '${JSON.stringify(decision)}'`;
  await using rig = await Rig.start({
    settings: { hooks: { PermissionRequest: [{ hooks: [{ type: "command", command }] }] } },
    scripts: { two: touching("first", "second") },
  });
  const claude = await rig.claude({ prompt: "Make them @two" });

  await claude.terminal().shows(/Bash command[^]*touch second\.txt/);
  const { dialog } = await claude.until(({ dialog }) => dialog?.detail === "touch second.txt");
  await claude.choose(dialog!, "allow");
  await claude.finished();
  assert.deepEqual([rig.has("first.txt"), rig.has("second.txt")], [false, true]);
});
