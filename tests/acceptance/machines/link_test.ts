// The link to another machine, through a real sshd.

import assert from "node:assert/strict";
import { readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AttentionItem } from "../../../protocol/attention.ts";
import { Client } from "../../../protocol/client.ts";
import type { PreviewLink } from "../../../protocol/previews.ts";
import { DEADLINE_HEADER, type List } from "../../../protocol/rest.ts";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { runCli, TestDaemon } from "../../support/daemon.ts";
import { FILES, refused, TestForest } from "../../support/forest.ts";
import { application, PreviewClient } from "../../support/previews.ts";
import { HAS_PROC, TICKS } from "../../support/processes.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { addMachine, TestSshd, untilMachine } from "../../support/sshd.ts";
import { until } from "../../support/until.ts";

/** The daemon starts its helpers in its data directory. */
function processesIn(directory: string): string[] {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === directory;
    } catch {
      return false;
    }
  });
}

Deno.test("another machine is found, followed and called, and a lost link ends nothing", async (t) => {
  await using sandbox = new Sandbox();
  let sshd!: TestSshd;
  await using box = await TestForest.open(FILES, async ({ sandbox: own }) => {
    own.dataDir = join(own.home, ".local/share/arboretum");
    sshd = own.use(await TestSshd.start(own));
    sshd.installClient(own);
  });
  const [otherKey] = [sshd.makeKey("other"), sshd.makeKey("locked", "a passphrase")];
  sshd.authorize("locked");
  writeFileSync(join(sandbox.root, "changed"), `box ${otherKey}`);
  sshd.installClient(
    sandbox,
    `
    Host unknown\n UserKnownHostsFile /dev/null\n StrictHostKeyChecking no
    Host changed\n UserKnownHostsFile ${sandbox.root}/changed
    Host locked\n IdentityFile ${sshd.directory}/locked`,
  );
  sandbox.env.NO_PROXY = "*";
  await using hub = await TestDaemon.start(sandbox);
  const { api } = hub;
  const items = async <T>(path: string) => (await hub.api.get<List<T>>(path)).items;

  await t.step("what ssh refuses, and a missing daemon, are said with what to do", async () => {
    const problems = {
      unknown: /No ED25519 host key is known.*Host key verification failed/s,
      changed: /REMOTE HOST IDENTIFICATION HAS CHANGED/,
      locked: /Permission denied \(publickey\)/,
      empty: /never run in ".*\/nowhere" on empty.*task install.*service install --data-dir/,
    };
    for (const [name, problem] of Object.entries(problems)) {
      await addMachine(hub, name, name === "empty" ? "~/nowhere" : undefined, name);
      await untilMachine(hub, name, "offline", problem);
      await refused(api.get(`/machines/${name}/sessions`), 503, /is offline, so nothing was sent/);
      await api.delete(`/machines/${name}`);
    }
    await refused(addMachine(hub, "bad", undefined, "-oProxyCommand=true"), 400, /destination/);
  });

  await t.step("it is added once, and two that add each other make no loop", async () => {
    assert.equal((await runCli(sandbox, ["machine", "add", "box"])).stdout, "Added box. It is online.\n");
    await refused(addMachine(hub, "again", box.sandbox.dataDir), 409, /same daemon as "box"/);
    await refused(addMachine(hub, "self", sandbox.dataDir), 409, /same daemon as this one/);
    await addMachine(box.daemon, "hub", sandbox.dataDir);
    await untilMachine(box.daemon, "hub", "online");
    await box.configure({ setup: "false" });
    const { id } = await box.create("broken");
    await box.configure({ setup: "" });
    const listed = () => items<AttentionItem>("/attention");
    await until("the item", hub.changed, async () => (await listed()).length > 0);
    assert.deepEqual((await listed()).map((it) => [it.kind, it.worktreeId, it.machine]), [["setup", id, "box"]]);
    assert.deepEqual((await box.list<AttentionItem>("/attention")).map(({ machine }) => machine), [null]);
    assert.deepEqual(await items("/worktrees"), []);
    assert.match((await runCli(sandbox, ["ls"])).stdout, /setup failed +box: shop\/broken/);
  });

  await t.step("signing in, devices, push and its own machines are never passed on", async () => {
    for (
      const path of ["auth/token", "hook", "pairing", "push/test", "machines", "previews/port", "sessions/%2e%2e/hook"]
    ) {
      await refused(api.post(`/machines/box/${path}`), 403, /never passed on/);
    }
    await refused(api.get("/machines/box/devices"), 403, /never passed on/);
  });

  await t.step("a prompt's file is kept on the machine that will read it", async () => {
    const { id } = await api.post<{ id: string }>("/machines/box/uploads?name=build%20log.txt", new Blob(["failed"]));
    assert.equal(await Deno.readTextFile(join(box.sandbox.dataDir, "uploads", id)), "failed");
  });

  const start = { method: "POST", headers: { "idempotency-key": "k" }, body: '{"command":"bash"}' };
  const startShell = async () =>
    await (await hub.fetch("/api/v1/machines/box/sessions", start)).json() as SessionSummary;
  const shell = await startShell();

  await t.step("a terminal works, and goes on after the link was cut", async () => {
    const client = new Client({ url: hub.url, token: hub.token, machine: "box" });
    using _ = { [Symbol.dispose]: () => client.close() };
    let screen = "";
    const write = (bytes: Uint8Array, done: () => void) => (screen += new TextDecoder().decode(bytes), done());
    const terminal = client.attach(shell.id, { mode: "interactive", cols: 80, rows: 24, resized() {}, write });
    await until("the prompt", TICKS, () => screen);
    terminal.input("echo $((6 * 7))\r");
    await until("the answer", TICKS, () => screen.includes("42"));

    sshd.isUnreachable = true;
    sshd.cut();
    await untilMachine(hub, "box", "offline");
    assert.equal((await items<AttentionItem>("/attention")).length, 1);
    screen = "";
    sshd.isUnreachable = false;
    await until("the screen again", TICKS, () => screen.includes("42"));
  });

  await t.step("a request acts once, and not at all when it comes late", async () => {
    assert.equal((await startShell()).id, shell.id);
    const late = await box.daemon.fetch("/api/v1/sessions", { ...start, headers: { [DEADLINE_HEADER]: "1" } });
    assert.equal((await late.json()).error.code, "too_late");
    assert.equal((await box.daemon.sessions()).length, 1);
  });

  await t.step("its application is previewed from here", async () => {
    await box.configure({ run: application() });
    const tree = await box.create("app");
    await api.post(`/machines/box${tree.url}/run`);
    await box.daemon.untilWorktree(tree.id, ({ ports }) => ports.length > 0);
    await refused(api.post(`/machines/box${tree.url}/preview`, { port: sshd.port }), 403, /Cannot preview port/);
    const { url } = await api.post<PreviewLink>(`/machines/box${tree.url}/preview`);
    const preview = await new PreviewClient(url).redeem();
    assert.match(preview.url.hostname, /^app-\w+\.box-machine\.localhost$/);
    assert.equal((await preview.get("/echo")).status, 200);
    await api.delete(`/machines/box${tree.url}/run`);
  });

  await t.step("a daemon that stops there says so, and no ssh outlives a killed one here", async () => {
    await box.daemon.stop();
    await untilMachine(hub, "box", "offline", /not running on box.*arboretum service install/);
    await box.daemon.start();
    await untilMachine(hub, "box", "online");
    assert(!HAS_PROC || processesIn(sandbox.dataDir).length > 1);
    await hub.stop("SIGKILL");
    if (HAS_PROC) await until("ssh to go", TICKS, () => processesIn(sandbox.dataDir).length === 0);
    await hub.start();
    await untilMachine(hub, "box", "online");
    assert.equal((await items<SessionSummary>("/machines/box/sessions"))[0]?.status, "running");
  });
});
