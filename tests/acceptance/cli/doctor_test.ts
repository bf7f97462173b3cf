import assert from "node:assert/strict";
import { join } from "node:path";
import { hookCommand } from "../../../core/agents/claude/hooks/script.ts";
import { OLDEST } from "../../../core/platform/compare_versions.ts";
import type { Finding } from "../../../cli/checks/finding.ts";
import { CLAUDE_VERSION, prepareClaude } from "../../support/claude.ts";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { Sandbox } from "../../support/sandbox.ts";

async function doctor(sandbox: Sandbox) {
  const { code, stdout } = await runCli(sandbox, ["doctor", "--json"]);
  const findings: Finding[] = JSON.parse(stdout);
  const troubles = findings.filter(({ status }) => status !== "ok");
  for (const { name, fix } of troubles) assert(fix, `${name} has no fix`);
  const said = findings.map(({ status, name, detail }) => `${status} ${name}: ${detail}`).join("\n");
  return { code, said, troubles: troubles.map(({ name }) => name) };
}

Deno.test("a healthy installation passes, and each thing that then breaks is named", async () => {
  await using sandbox = new Sandbox();
  await prepareClaude(sandbox, { url: sandbox.env.ANTHROPIC_BASE_URL! }, { trusted: [] });
  await using daemon = await TestDaemon.start(sandbox);
  const healthy = await doctor(sandbox);
  assert.deepEqual([healthy.code, healthy.troubles], [0, []]);
  assert(healthy.said.includes(`Claude Code: ${CLAUDE_VERSION}`) && healthy.said.includes(daemon.url), healthy.said);
  assert.match(healthy.said, /ok Terminal: Echo, resize and Ctrl-C work/);

  await Deno.chmod(sandbox.dataDir, 0o755);
  await Deno.remove(join(sandbox.dataDir, "hook"));
  await Deno.remove(join(sandbox.root, "claude-bin/claude"));
  await Deno.writeTextFile(join(sandbox.root, "claude-bin/claude"), "#!/bin/sh\necho '2.1.9 (Claude Code)'", {
    mode: 0o755,
  });
  const broken = await doctor(sandbox);
  assert.deepEqual([broken.code, broken.troubles], [1, ["Claude Code", "Data directory", "Hooks"]]);
  assert.match(broken.said, /2.1.9 is older than/);

  for (const [version, side] of [[OLDEST.claude, "older"], ["2.10.0", "newer"]]) {
    await Deno.writeTextFile(join(sandbox.root, "claude-bin/claude"), `#!/bin/sh\necho '${version} (Claude Code)'`);
    assert((await doctor(sandbox)).said.includes(`warn Claude Code: ${version} is ${side} than the releases`));
  }

  await Deno.writeTextFile(join(sandbox.claudeDir, "settings.json"), '\ufeff{ "disableAllHooks": true }');
  assert.match((await doctor(sandbox)).said, /warn Hooks: Claude's hooks are off/);

  const Stop = [{ hooks: [{ type: "command", command: hookCommand(sandbox.dataDir) }] }];
  await Deno.writeTextFile(join(sandbox.claudeDir, "settings.json"), JSON.stringify({ hooks: { Stop } }));
  assert.match((await doctor(sandbox)).said, /warn Hooks: .* has only some of Arboretum's hooks/);
});

Deno.test("on a bare machine with a broken config file, it goes through every check", async () => {
  await using sandbox = new Sandbox();
  await Deno.mkdir(join(sandbox.home, ".config/arboretum"), { recursive: true });
  await Deno.writeTextFile(join(sandbox.home, ".config/arboretum/config.jsonc"), '{ "prot": 1 }');
  sandbox.env.PATH = sandbox.home;
  const { code, troubles, said } = await doctor(sandbox);
  assert.deepEqual([code, troubles], [1, ["git", "Claude Code", "Config file", "Daemon", "Hooks"]]);
  assert.match(said, /unknown setting "prot"/);
  assert.match(said, /ok gh: "gh" was not found. Only pull requests need it/);
});

Deno.test("a terminal that cannot be opened is reported, and the check leaves no file behind", async () => {
  await using sandbox = new Sandbox();
  const temporary = sandbox.env.TMPDIR = join(sandbox.root, "tmp");
  assert.match((await doctor(sandbox)).said, /fail Terminal: No such file/);
  await Deno.mkdir(temporary);
  assert.match((await doctor(sandbox)).said, /ok Terminal/);
  assert.deepEqual([...Deno.readDirSync(temporary)], []);
});

Deno.test("it judges by the daemon's PATH, and does not wait for ever on a frozen daemon", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox, { args: ["--claude-bin", "claude-of-the-shell"] });
  await Deno.writeTextFile(join(sandbox.home, "claude-of-the-shell"), "#!/bin/sh\necho 9.0.0", { mode: 0o755 });
  sandbox.env.PATH += `:${sandbox.home}`;
  assert.match((await doctor(sandbox)).said, /fail Claude Code: "claude-of-the-shell" was not found/);

  Deno.kill(daemon.pid, "SIGSTOP");
  const frozen = await doctor(sandbox).finally(() => Deno.kill(daemon.pid, "SIGCONT"));
  assert.match(frozen.said, /fail Daemon: .*does not answer/);
});

Deno.test("an origin is tried through its proxy", async () => {
  await using sandbox = new Sandbox();
  const serve = (handler: (req: Request) => Response | Promise<Response>) =>
    sandbox.use(Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler)).addr.port;
  const forward = (req: Request, origin = req.headers.get("origin")!) =>
    fetch(daemon.url + new URL(req.url).pathname, { headers: { origin } });
  const ports = [
    serve((req) => forward(req)),
    serve((req) => forward(req, "https://proxy.test")),
    serve(() => new Response("Hi")),
  ];
  const origins = ports.map((port) => `http://127.0.0.1:${port}`);
  await using daemon: TestDaemon = await TestDaemon.start(sandbox, { args: origins.map((url) => `--origin=${url}`) });

  const lines = (await doctor(sandbox)).said.split("\n").slice(-3);
  assert.equal(lines[0], `ok Origin: ${origins[0]} leads to the daemon`);
  assert.match(lines[1]!, /^fail .*"https:\/\/proxy.test" may not call/);
  assert.equal(lines[2], `fail Origin: ${origins[2]} does not lead to the daemon`);
});
