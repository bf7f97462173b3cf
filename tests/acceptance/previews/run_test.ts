import assert from "node:assert/strict";
import { ServerFinder } from "../../../core/previews/server_finder.ts";
import { MacosSystem } from "../../../core/previews/system/macos.ts";
import { PREVIEW_HEADER, runLogPath, type RunReport } from "../../../protocol/previews.ts";
import type { Worktree } from "../../../protocol/worktrees.ts";
import { refused, TestForest } from "../../support/forest.ts";
import { fifo, writePipe } from "../../support/pipes.ts";
import { application, PreviewClient } from "../../support/previews.ts";
import { untilGone } from "../../support/shims.ts";
import { until } from "../../support/until.ts";
import { atPrompt } from "../stream/shell.ts";

Deno.test("a run script and a session's servers, from their start to the worktree's removal", async (t) => {
  await using forest = await TestForest.open();
  const { api, daemon, sandbox } = forest;
  const cart = await forest.create("fix-cart");
  const run = `${cart.url}/run`;
  const untilRow = (check: (row: Worktree) => unknown) => daemon.untilWorktree(cart.id, check);
  const pidBehind = async (preview: PreviewClient): Promise<number> =>
    JSON.parse((await preview.get("/echo")).body).pid;
  const reasonOf = async (preview: PreviewClient) => (await preview.get("/")).headers[PREVIEW_HEADER];
  const gate = fifo(sandbox, "gate");
  const script = `echo started >>starts; read <${gate}; ${application()} &`;
  let preview: PreviewClient;
  let port: number;

  await t.step("a script that is missing, or changed since its approval, does not start", async () => {
    await refused(api.post(run), 409, /it has no run script/);
    forest.main.write({ ".arboretum.jsonc": '{ "run": "true" }' });
    await api.post(`/repos/${forest.repo.id}/approve`, { run: "true" });
    forest.main.write({ ".arboretum.jsonc": JSON.stringify({ run: script }) });
    await refused(api.post(run), 409, /not approved yet/);
    const { state, unapproved } = await api.get<RunReport>(run);
    assert.deepEqual([state, unapproved?.run], ["stopped", script]);
    await api.post(`/repos/${forest.repo.id}/approve`, { run: script });
  });

  await t.step("asked twice, it starts once, and its preview waits for the server", async () => {
    const rows = await Promise.all([api.post<Worktree>(run), api.post<Worktree>(run)]);
    assert.deepEqual(rows.map(({ run }) => run), ["running", "running"]);
    preview = await PreviewClient.open(api, cart.id);
    const { status, headers, body } = await preview.get("/");
    assert.deepEqual([status, headers.refresh], [503, "2"]);
    assert(body.includes("fix-cart is not up yet") && body.includes(daemon.url + runLogPath(cart.id)), body);

    await writePipe(gate, "\n");
    const { servers: [server] = [], ports } = await untilRow(({ ports }) => ports.length);
    port = ports[0]!;
    assert.deepEqual([server!.name, server!.startedBy, port % 10], ["deno", "run", 0]);
    assert(server!.memoryBytes > 1e7);
    assert.match((await preview.get("/")).body, /Application of fix-cart/);
    assert.equal(cart.read("starts"), "started\n");
  });

  await t.step("Stop ends a server that the script put in the background", async () => {
    const pid = await pidBehind(preview);
    const row = await api.delete<Worktree>(run);
    assert.deepEqual([row.run, row.ports, row.servers], [undefined, [], undefined]);
    await untilGone(pid);
    assert.equal(await reasonOf(preview), "stopped");
  });

  await t.step("a server that dies says so, and the preview never reaches the next owner of its port", async () => {
    await forest.configure({ run: application() });
    await api.post(run);
    await untilRow(({ ports }) => ports.length);
    assert.equal((await preview.get("/crash")).status, 502);
    await untilRow(({ run }) => run === "failed");
    assert.equal(await reasonOf(preview), "failed");
    const { error, output } = await api.get<RunReport>(run);
    assert.match(`${error}\n${output}`, /exit status 3\nready on \d+\nthe application crashed/);

    await using _ = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, () => new Response("stranger"));
    assert.equal(await reasonOf(preview), "port_in_use");
    await refused(api.post(`${cart.url}/preview`, { port }), 403, /Cannot preview port/);
    await api.post(run);
    await untilRow(({ run }) => run === "failed");
    assert.match((await api.get<RunReport>(run)).error!, /its port is in use/);
    assert.equal((await api.delete<Worktree>(run)).run, undefined);
  });

  await t.step("of a flood of output, the log keeps the end", async () => {
    await forest.configure({ run: `yes ${"x".repeat(4000)} | head -c 20000000; echo; ${application()}` });
    await api.post(run);
    await untilRow(({ ports }) => ports.length);
    const topic = { on: (look: () => void) => daemon.client.watch(`run:${cart.id}`, look) };
    const output = await until("the log's end", topic, async () => {
      const { output } = await api.get<RunReport>(run);
      return output.endsWith(`ready on ${port}\n`) && output;
    });
    assert(output.length < 70_000);
  });

  let detached: number;
  await t.step("a shell's servers are announced unasked, also one that has left it, and can be stopped", async () => {
    const shell = await daemon.startSession({ command: "bash", worktreeId: cart.id });
    let announced: Worktree | undefined;
    daemon.client.message.on((message) => "worktree" in message && (announced = message.worktree));
    const detach = `perl -MPOSIX -e 'fork and exit; setsid; exec @ARGV' ${application("0.0.0.0", port + 1)}`;
    (await atPrompt(daemon, shell.id)).run(`${detach}; ${application("::", port + 2)}`);
    await until("three servers", daemon.changed, () => announced?.ports.length === 3);
    assert.deepEqual(announced!.servers!.map(({ startedBy }) => startedBy), ["run", "session", "session"]);
    detached = await pidBehind(await PreviewClient.open(api, cart.id, port + 1));
    const ofShell = await PreviewClient.open(api, cart.id, port + 2);
    const inShell = await pidBehind(ofShell);

    // What macOS is asked through lsof and ps gives the same answer.
    const root = { pid: shell.pid!, owner: { worktreeId: cart.id, startedBy: "session" } as const };
    const finder = new ServerFinder((path) => path === cart.path ? cart : undefined, new MacosSystem());
    const { servers } = await finder.scan(() => [{ ...root, ownsTerminal: true, isAgent: false }]);
    const found = servers.flatMap(({ name, listeners }) => listeners.map((it) => `${name} ${it.address} ${it.port}`));
    assert.deepEqual(found.sort(), [`deno 127.0.0.1 ${port}`, `deno 127.0.0.1 ${port + 1}`, `deno ::1 ${port + 2}`]);

    assert.deepEqual((await api.delete<Worktree>(`${cart.url}/servers/${port + 2}`)).ports, [port, port + 1]);
    await untilGone(inShell);
    assert.equal(await reasonOf(ofShell), "other_port");
    await refused(api.delete(`${cart.url}/servers/${port + 2}`), 404, /has no server on port/);
    await refused(api.delete(`${cart.url}/servers/${new URL(daemon.url).port}`), 404, /has no server on port/);
  });

  await t.step("removing the worktree ends its servers and its previews", async () => {
    const pid = await pidBehind(preview);
    await forest.remove(cart, true);
    await Promise.all([untilGone(pid), untilGone(detached)]);
    assert.equal((await preview.get("/")).status, 401);
  });
});
