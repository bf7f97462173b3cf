import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { signCookie } from "../../core/auth/cookie_payload.ts";
import { Store } from "../../core/platform/store/store.ts";
import { MAX_MESSAGE_BYTES } from "../../protocol/limits.ts";
import { runCli, TestDaemon } from "../support/daemon.ts";
import { rawRequest, UPGRADE } from "../support/http.ts";
import { ROUTES } from "../support/routes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const PUBLIC = ["GET /login", "POST /api/v1/auth/login", "POST /api/v1/auth/pair"];
const PROXY = "https://desk.example.ts.net";

function login(daemon: TestDaemon, token: string, headers = {}) {
  return rawRequest(`${daemon.url}/api/v1/auth/login`, { method: "POST", headers, body: JSON.stringify({ token }) });
}
const cookieOf = (response: { headers: Record<string, unknown> }) =>
  String(response.headers["set-cookie"]).split(";")[0]!;
const me = (daemon: TestDaemon, headers: Record<string, string>) =>
  rawRequest(`${daemon.url}/api/v1/auth/me`, { headers });

Deno.test("every route is guarded", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const authorization = `Bearer ${daemon.token}`;
  const cookieName = cookieOf(await login(daemon, daemon.token)).split("=")[0];
  assert(ROUTES.length > 30);

  for (const { method, pattern } of [...ROUTES, { method: "GET", pattern: "/api/v1/nothing" }]) {
    const name = `${method} ${pattern}`;
    const ask = (headers: Record<string, string>) =>
      rawRequest(daemon.url + pattern.replaceAll(/:\w+/g, "x"), {
        method,
        headers: { ...pattern === "/ws" ? UPGRADE : {}, ...headers },
      });
    assert.equal((await ask({ authorization, host: "evil.example" })).status, 403, name);
    assert.equal((await ask({ authorization, origin: "http://127.0.0.1:1" })).status, 403, name);
    if (PUBLIC.includes(name)) continue;

    const strangers: Record<string, string>[] = [
      {},
      { authorization: `Bearer ${"0".repeat(64)}` },
      { cookie: `${cookieName}=e30.AAAA` },
      { "x-forwarded-for": "127.0.0.1", "tailscale-user-login": "someone@example.com" },
    ];
    for (const headers of strangers) {
      const response = await ask(headers);
      const isPage = !/^\/(api|ws)/.test(pattern);
      assert.equal(response.status, isPage ? 303 : 401, name);
      if (isPage) assert.match(String(response.headers.location), /^\/login\?next=/);
      assert.match(String(response.headers["content-security-policy"]), /script-src 'self';.*frame-ancestors 'none'/);
    }
  }
  assert.equal((await rawRequest(`${daemon.url}/ws`, { headers: { ...UPGRADE, authorization } })).status, 101);
  for (const path of ["/hook", "/auth/token"]) await assert.rejects(daemon.api.post(path), { status: 403 });
});

Deno.test("the cookie is strict, secure behind TLS, renewed on use, and dead after signing out", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox, { args: ["--origin", PROXY] });
  const plain = await login(daemon, daemon.token, { "x-forwarded-proto": "https" });
  assert.match(
    String(plain.headers["set-cookie"]),
    /^arboretum_\w+=.*; Max-Age=34560000; Path=\/; HttpOnly; SameSite=Strict$/,
  );
  assert.match(String((await login(daemon, daemon.token, { origin: PROXY })).headers["set-cookie"]), /; Secure/);

  await daemon.stop();
  let key;
  {
    await using store = await Store.open(join(sandbox.dataDir, "store.db"));
    key = store.table<string>("keys").get("cookie")!;
  }
  await daemon.start();
  const cookie = cookieOf(plain);
  assert.equal((await me(daemon, { cookie })).headers["set-cookie"], undefined);
  const old = signCookie(
    { deviceId: JSON.parse(plain.body).id, issuedAt: Date.now() - 48 * 3600_000, secure: true },
    key,
  );
  const renewed = await me(daemon, { cookie: `${cookie.split("=")[0]}=${old}` });
  assert.match(String(renewed.headers["set-cookie"]), /Max-Age=34560000.*; Secure/);

  await rawRequest(`${daemon.url}/api/v1/auth/logout`, { method: "POST", headers: { cookie } });
  assert.equal((await me(daemon, { cookie })).status, 401);
});

Deno.test("guessing is slowed for everyone, and no signed-in device notices", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const cookie = cookieOf(await login(daemon, daemon.token));
  const guesses = await Promise.all(
    Array.from({ length: 30 }, (_, n) => login(daemon, `guess ${n}`, { "x-forwarded-for": `192.0.2.${n}` })),
  );
  const { 401: refused = [], 429: slowed = [] } = Object.groupBy(guesses, ({ status }) => status);
  assert(refused.length >= 5 && slowed.length > 0 && refused.length + slowed.length === 30);
  assert(slowed.every(({ headers }) => Number(headers["retry-after"]) >= 1));
  assert.equal((await me(daemon, { cookie })).status, 200);
  assert.equal((await me(daemon, { authorization: `Bearer ${daemon.token}` })).status, 200);
});

Deno.test("the token is printed once, stored nowhere, and replaced through the control socket", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  assert.match(daemon.stdout, /^Token: [0-9a-f]{64}\nListening on http:\/\/127\.0\.0\.1:\d+\n$/);
  const old = daemon.token;
  const cookie = cookieOf(await login(daemon, old));
  await daemon.restart();
  assert.doesNotMatch(daemon.stdout, /Token/);
  assert.equal(Deno.statSync(sandbox.dataDir).mode! & 0o777, 0o700);
  const files = globSync(`${sandbox.dataDir}/**`).filter((path) => Deno.statSync(path).isFile);
  assert(files.length > 0);
  assert.deepEqual(files.filter((path) => Deno.readTextFileSync(path).includes(old)), []);

  daemon.token = (await runCli(sandbox, ["token"])).stdout.match(/^Token: (\S+)$/m)![1]!;
  await until("the old token's socket to close", daemon.client.linkChanged, () => !daemon.client.connected);
  await daemon.restart();
  assert.equal((await login(daemon, old)).status, 401);
  assert.equal((await login(daemon, daemon.token)).status, 200);
  assert.equal((await me(daemon, { cookie })).status, 200);
});

Deno.test("after signing in, the login page leads only to this site", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const next = async (value: string) => {
    const { body } = await rawRequest(`${daemon.url}/login?next=${encodeURIComponent(value)}`);
    return body.match(/&quot;next&quot;:&quot;(.*?)&quot;/)?.[1];
  };
  assert.equal(await next("/history?q=a"), "/history?q=a");
  for (
    const away of ["//evil.example", "/\\evil.example", "/.//evil.example", "https://evil.example/x", "javascript:1"]
  ) {
    assert.equal(await next(away), "/", away);
  }
});

Deno.test("a malformed or oversized body is refused with its cause, and starts nothing", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  const post = async (body: BodyInit) => {
    const response = await daemon.fetch("/api/v1/sessions", { method: "POST", body });
    return `${response.status} ${(await response.json()).error?.message}`;
  };
  assert.match(await post("{"), /^400 .*not valid JSON/);
  assert.match(await post("[]"), /^400 /);
  assert.match(await post("{}"), /^400 .*"command": it is missing/);
  assert.match(await post(`{"command":"rm"}`), /^400 .*"command"/);
  assert.match(await post(`{"command":"bash","cols":1001}`), /^400 .*"cols"/);
  assert.match(await post(`{"command":"bash","cwd":"/no/such"}`), /^400 .*\/no\/such/);
  assert.match(await post(`{"command":"bash","worktreeId":"none"}`), /^404 .*none/);
  assert.match(await post(`{"command":"claude"}`), /^4\d\d .*claude.* not found on PATH/);
  assert.match(await post("{}".padEnd(MAX_MESSAGE_BYTES)), /^400 .*it is missing/);
  assert.match(await post("{}".padEnd(MAX_MESSAGE_BYTES + 1)), /^413 /);
  assert.match(await post(new Blob(["{}".padEnd(MAX_MESSAGE_BYTES + 1)]).stream()), /^413 /);
  assert.deepEqual(await daemon.sessions(), []);
});
