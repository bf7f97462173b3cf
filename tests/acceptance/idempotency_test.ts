// A request that comes again under its `Idempotency-Key` does nothing more, and gets the first answer.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Rig } from "../support/claude_rig.ts";
import { TestRepo } from "../support/repo.ts";
import { until } from "../support/until.ts";

Deno.test("requests with an Idempotency-Key", async (t) => {
  await using rig = await Rig.start();
  const { daemon } = rig;
  const send = async (path: string, key: string, body: unknown = {}, init: RequestInit = {}) => {
    const headers = { "idempotency-key": key, ...init.headers };
    const response = await daemon.fetch(`/api/v1${path}`, {
      method: "POST",
      body: JSON.stringify(body),
      ...init,
      headers,
    });
    return { status: response.status, body: await response.json() };
  };
  /** Twice at once, and once more after a restart. */
  const thrice = async (path: string, key: string, body: unknown) => {
    const [first, second] = await Promise.all([send(path, key, body), send(path, key, body)]);
    await daemon.restart();
    assert.deepEqual([second, await send(path, key, body)], [first, first]);
    return first.body;
  };
  TestRepo.create(rig.sandbox, "shop");
  const repo = await daemon.api.post<{ id: string }>("/repos", { path: rig.project });

  await t.step("a task, a prompt and a session are made once, across a restart too", async () => {
    const { sessionId } = await thrice("/tasks", "same", { repoId: repo.id, prompt: "twice task" });
    const claude = rig.session(sessionId);
    await claude.finished("twice task");
    await thrice(`/sessions/${sessionId}/prompt`, "same", { text: "!echo ran >> count.txt" });
    await claude.prompt("Afterwards");
    const { cwd } = await claude.finished("Afterwards");
    assert.equal(Deno.readTextFileSync(join(cwd, "count.txt")), "ran\n");

    await thrice("/sessions", "same", { command: "bash" });
    assert.deepEqual((await daemon.sessions()).map(({ command }) => command), ["claude", "bash"]);
    assert.equal((await daemon.api.get("/worktrees")).items.length, 2);
  });

  await t.step("so is a task whose daemon is killed before it can answer", async () => {
    const request = { repoId: repo.id, prompt: "killed task" };
    const lost = send("/tasks", "killed", request).catch(() => {});
    await until("its worktree", daemon.client.message, () => existsSync(`${rig.project}.worktrees/killed-task/.git`));
    await daemon.restart();
    await lost;
    const { worktree, sessionId } = (await send("/tasks", "killed", request)).body;
    assert.equal(worktree.branch, "killed-task");
    await rig.session(sessionId).finished("killed task");
    assert.equal(rig.model.requests.filter(({ prompt }) => prompt === "killed task").length, 1);
  });

  await t.step("a refusal is repeated too, and another key or device is another request", async () => {
    const request = { repoId: repo.id, branch: "side" };
    assert.equal((await send("/worktrees", "one", request)).status, 201);
    assert.equal((await send("/worktrees", "one", request)).status, 201);
    const refused = await send("/worktrees", "two", request);
    assert.deepEqual([refused.status, await send("/worktrees", "two", { ...request, branch: "other" })], [
      409,
      refused,
    ]);

    const login = await daemon.fetch("/api/v1/auth/login", {
      method: "POST",
      body: JSON.stringify({ token: daemon.token }),
    });
    await login.body?.cancel();
    const browser = { cookie: login.headers.get("set-cookie")!.split(";")[0]!, authorization: "", origin: daemon.url };
    assert.equal((await send("/worktrees", "one", request, { headers: browser })).status, 409);
    assert.equal(
      (await send("/worktrees", "one", request, { headers: { authorization: "Bearer wrong" } })).status,
      401,
    );
  });

  await t.step("a retry that was meant for an earlier daemon is refused, unless its key outlives one", async () => {
    const headers = { "arboretum-run": "earlier" };
    assert.equal(
      (await send("/worktrees", "old", { repoId: repo.id, branch: "late" }, { headers })).body.error.code,
      "daemon_restarted",
    );
    assert.equal((await send("/sessions", "same", { command: "bash" }, { headers })).status, 201);
  });

  await t.step("a request that stalls in its body does not use up its key", async () => {
    using stalled = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(daemon.url).port) });
    const head = [
      `POST /api/v1/worktrees HTTP/1.1`,
      `host: ${new URL(daemon.url).host}`,
      `authorization: Bearer ${daemon.token}`,
    ];
    await stalled.write(
      new TextEncoder().encode([...head, "idempotency-key: cut", "content-length: 99", "", "{"].join("\r\n")),
    );
    await daemon.api.get("/daemon");
    assert.equal((await send("/worktrees", "cut", { repoId: repo.id, branch: "whole" })).status, 201);
  });
});
