// The daemon's log: what it says, what it never holds, and how large it gets.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Log } from "../../../core/platform/log.ts";
import { Api } from "../../../protocol/rest.ts";
import { Rig } from "../../support/claude_rig.ts";
import { readLog } from "../../support/log.ts";
import { API_KEY, Sandbox } from "../../support/sandbox.ts";
import { atPrompt } from "../stream/shell.ts";

const IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Safari/604.1";

/** Keeps its cookie, as a browser does. */
function phoneAt(url: string) {
  const jar = { cookie: "" };
  const api = new Api({
    url,
    async fetch(address, init) {
      const headers = { ...Object.fromEntries(new Headers(init.headers)), ...jar, origin: url, "user-agent": IPHONE };
      const response = await fetch(address, { ...init, headers });
      jar.cookie = response.headers.get("set-cookie")?.split(";")[0] ?? jar.cookie;
      return response;
    },
  });
  return Object.assign(api, { jar });
}

Deno.test("the log says which device answered what, and holds nothing that was secret, said or shown", async () => {
  await using rig = await Rig.start();
  const { daemon } = rig;
  const phone = phoneAt(daemon.url);
  const { code } = await daemon.api.post<{ code: string }>("/pairing");
  await assert.rejects(phone.post("/auth/login", { token: "PRIVATE-guess" }), { status: 401 });
  await phone.post("/auth/pair", { code });
  await assert.rejects(phone.post("/auth/pair", { code }), { status: 401 });
  await assert.rejects(phone.post("/sessions", new Blob([`{ PRIVATE ${daemon.token}`])), { status: 400 });

  const claude = await rig.claude({ prompt: "PRIVATE first prompt @two" });
  const first = await claude.dialog();
  await phone.post(`/sessions/${claude.id}/answer`, { dialogId: first.id, optionId: "allow" });
  const second = await claude.dialog();
  await claude.prompt("PRIVATE queued prompt");
  await daemon.client.answer(claude.id, { dialogId: second.id, optionId: "deny", text: "PRIVATE reason" });
  await claude.finished("PRIVATE queued prompt");
  const shell = await daemon.startSession({ command: "bash" });
  (await atPrompt(daemon, shell.id)).run("echo PRIVATE output; exit");
  await daemon.untilSession(shell.id, ({ status }) => status === "exited");

  const log = readLog(rig.sandbox.dataDir);
  const devices = (await daemon.api.get("/devices")).items;
  const by = (kind: string) => {
    const { id, name } = devices.find((device) => device.kind === kind);
    return { sessionId: claude.id, kind: "permission", deviceId: id, device: name };
  };
  assert.partialDeepStrictEqual(log.filter(({ event }) => event === "dialog.answered"), [
    { ...by("browser"), dialogId: first.id, intent: "allow" },
    { ...by("token"), dialogId: second.id, intent: "deny" },
  ]);
  assert.match(by("browser").device, /iPhone/);
  assert.partialDeepStrictEqual(log, [{ event: "login.refused" }, { event: "pairing.refused" }]);

  const written = JSON.stringify(log) + daemon.stderr;
  const secrets = [daemon.token, code, code.replace("-", ""), phone.jar.cookie.split("=")[1], API_KEY];
  for (const secret of [...secrets, "PRIVATE", "first.txt"]) assert(!written.includes(secret), secret);
  assert.equal(statSync(join(rig.sandbox.dataDir, "daemon.log")).mode & 0o777, 0o600);
});

Deno.test("the log keeps its latest lines within about 2 MiB, however long a field is", async () => {
  await using sandbox = new Sandbox();
  await Deno.mkdir(sandbox.dataDir);
  const log = new Log(join(sandbox.dataDir, "daemon.log"));
  const error = "a\nb".repeat(1_000_000);
  for (let count = 1; count <= 2000; count++) log.record("work.failed", { count, error });

  const bytes = readdirSync(sandbox.dataDir).reduce((sum, name) => sum + statSync(join(sandbox.dataDir, name)).size, 0);
  assert(bytes > 2 ** 20 && bytes < 2.01 * 2 ** 20, `${bytes} bytes`);
  const counts = readLog(sandbox.dataDir).map(({ count }) => count);
  assert.deepEqual(counts, Array.from(counts, (_, index) => 2001 - counts.length + index));
});
