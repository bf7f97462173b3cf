// A machine whose daemon is broken or hostile. It is played by a server that this test runs.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { SessionSummary } from "../../../protocol/sessions.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { refused } from "../../support/forest.ts";
import { sessionWith } from "../../support/push_rig.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { addMachine, TestSshd, untilMachine } from "../../support/sshd.ts";

const PNG = Uint8Array.fromHex("89504e470d0a1a0a00000000");

Deno.test("only checked JSON and raster images come back from another machine, and no credential goes there", async () => {
  await using sandbox = new Sandbox();
  await using sshd = await TestSshd.start(sandbox);
  sshd.installClient(sandbox);
  await using hub = await TestDaemon.start(sandbox);
  const own = await hub.startSession({ command: "bash" });

  let sessions: Partial<SessionSummary>[] = [
    sessionWith(own.id, { title: "An impostor" }),
    sessionWith("fine", { title: "Honest" }),
  ];
  let heard = new Headers();
  const sockets = new Set<WebSocket>();
  const html = { "content-type": "text/html", "set-cookie": "a=b", "location": "https://example.com/" };
  const answers: Record<string, () => Response> = {
    daemon: () => Response.json({ pid: 1, url: "", path: "" }),
    page: () => new Response("<script>alert(1)</script>", { headers: html }),
    svg: () => new Response("<svg/>", { headers: { "content-type": "image/svg+xml" } }),
    moved: () => new Response("{}", { status: 302, headers: html }),
    signed_out: () => Response.json({ error: { code: "unauthenticated", message: "Sign in" } }, { status: 401 }),
    endless: () => new Response(new ReadableStream({ pull: (it) => it.enqueue(new Uint8Array(1 << 20)) })),
    json: () => new Response('"<b>"', { headers: html }),
    png: () => new Response(PNG, { headers: html }),
  };
  const stop = new AbortController();
  using _ = { [Symbol.dispose]: () => stop.abort() };
  Deno.serve({ path: join(sandbox.root, "control.sock"), signal: stop.signal, onListen() {} }, (req) => {
    const name = req.url.split("/").at(-1)!;
    heard = new Headers(req.headers);
    if (name !== "ws") return answers[name]!();
    const { socket, response } = Deno.upgradeWebSocket(req);
    const overview = { type: "overview", home: "/", run: "1", sessions, repos: [], worktrees: [] };
    const replies: Record<string, object> = {
      hello: { type: "hello_ok" },
      subscribe: overview,
      ping: { type: "pong" },
    };
    socket.onmessage = ({ data }) => socket.send(JSON.stringify(replies[JSON.parse(data).type] ?? { type: "other" }));
    sockets.add(socket);
    return response;
  });
  await addMachine(hub, "box", sandbox.root);
  await untilMachine(hub, "box", "online");

  for (const name of ["page", "svg", "moved", "signed_out", "endless"]) {
    await refused(hub.api.get(`/machines/box/images/${name}`), 503, /Cannot use what box sent/);
  }
  for (const [name, type] of [["json", "application/json"], ["png", "image/png"]]) {
    const response = await hub.fetch(`/api/v1/machines/box/images/${name}`, { headers: { cookie: "secret=1" } });
    await response.body?.cancel();
    assert.deepEqual(["content-type", "set-cookie", "location"].map((it) => response.headers.get(it)), [
      type,
      null,
      null,
    ]);
    assert.deepEqual([heard.get("cookie"), heard.get("authorization")], [null, null]);
  }

  const dashboard = async () => await (await hub.fetch("/")).text();
  assert.match(await dashboard(), /Honest/);
  assert.doesNotMatch(await dashboard(), /impostor/);
  sessions = [{ ...sessionWith("fine"), createdAt: 1e300 }];
  for (const socket of sockets) socket.close();
  await untilMachine(hub, "box", "offline", /"sessions.0.createdAt" is not as expected/);
  assert.match(await dashboard(), /Honest/);
});
