import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import type { Finding } from "../../../cli/checks/finding.ts";
import type { Device } from "../../../protocol/devices.ts";
import { PREVIEW_HEADER, type PreviewLink } from "../../../protocol/previews.ts";
import { WebSocket } from "../../libraries/ws.ts";
import { runCli } from "../../support/daemon.ts";
import { refused, TestForest } from "../../support/forest.ts";
import { rawRequest, UPGRADE } from "../../support/http.ts";
import { reservePort } from "../../support/ports.ts";
import { application, PreviewClient } from "../../support/previews.ts";
import { untilGone } from "../../support/shims.ts";

async function openSocket({ listenerPort, headers }: PreviewClient) {
  const socket = new WebSocket(`ws://127.0.0.1:${listenerPort}/socket`, "chat", { headers });
  socket.on("error", () => {});
  await once(socket, "open");
  return socket;
}

Deno.test("a preview carries all that an application needs, to those who were given its link", async (t) => {
  await using forest = await TestForest.open();
  const { daemon } = forest;
  await forest.configure({ run: application("::1") });
  const [cart, coupons] = [await forest.create("Fix/Cart"), await forest.create("coupons")];
  for (const { url } of [cart, coupons]) await forest.api.post(`${url}/run`);
  const [port] = (await daemon.untilWorktree(cart.id, ({ ports }) => ports.length)).ports;
  const [otherPort] = (await daemon.untilWorktree(coupons.id, ({ ports }) => ports.length)).ports;
  // The application listens only on ::1, and a stranger has its port on the other loopback address.
  forest.use(Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, () => new Response("stranger")));
  const preview = await PreviewClient.open(forest.api, cart.id);
  const { origin, host, pathname, search } = preview.url;

  await t.step("each worktree has a host of its own, and a cookie opens no other", async () => {
    const other = await PreviewClient.open(forest.api, coupons.id);
    assert.match(host, /^fix-cart-\w{8}\.localhost:\d+$/);
    assert.match((await preview.get("/")).body, /Application of .*cart/i);
    assert.match((await other.get("/")).body, /Application of coupons/);
    assert.equal((await other.get("/", { cookie: preview.cookie })).status, 401);
    assert.equal(
      (await rawRequest(`${daemon.url}/api/v1/sessions`, { headers: { cookie: preview.cookie } })).status,
      401,
    );
  });

  await t.step("nothing else gets in", async () => {
    const attempts: [string, Record<string, string>, number][] = [
      [pathname + search, {}, 401],
      ["/", { cookie: "" }, 401],
      ["/", { cookie: "", authorization: `Bearer ${daemon.token}` }, 401],
      ["/socket", { cookie: "", ...UPGRADE }, 401],
      ["/", { host: "rebound.test" }, 403],
      ["/", { host: "localhost:99999" }, 403],
      ["/", { origin: "http://localhost:1" }, 403],
      ["/socket", { origin: "http://localhost:1", ...UPGRADE }, 403],
    ];
    for (const [path, headers, status] of attempts) {
      assert.equal((await preview.get(path, headers)).status, status, JSON.stringify([path, headers]));
    }
    for (const port of [otherPort, Number(new URL(daemon.url).port), preview.listenerPort]) {
      await refused(forest.api.post(`${cart.url}/preview`, { port }), 403, /no script or session of "Fix\/Cart"/);
    }
    await refused(forest.api.post(`${cart.url}/preview`, { port: 70_000 }), 400, /"port"/);
  });

  await t.step("the application sees localhost, its own cookies, and none of our credentials", async () => {
    const { body } = await preview.get("/echo", {
      cookie: `a=1; arboretum_0123=dashboard; ${preview.cookie}; b=2`,
      ...{ authorization: "Bearer secret", origin, referer: `${origin}/cart`, "x-forwarded-host": "desk.test" },
    });
    const local = `localhost:${port}`;
    assert.deepEqual(JSON.parse(body).headers, {
      connection: "keep-alive",
      cookie: "a=1; b=2",
      host: local,
      origin: `http://${local}`,
      referer: `http://${local}/cart`,
    });
  });

  await t.step("redirects stay in the preview, and the application cannot set our cookies", async () => {
    const answer = async (...headers: string[][]) =>
      (await preview.get(`/answer?${new URLSearchParams(headers)}`)).headers;
    for (const local of ["http://localhost", "http://127.0.0.1", "http://[::1]", "http://0.0.0.0", "//localhost"]) {
      assert.equal((await answer(["location", `${local}:${port}/a?b#c`])).location, `${origin}/a?b#c`);
    }
    for (const kept of ["/relative", `https://shop.test:${port}/`]) {
      assert.equal((await answer(["location", kept])).location, kept);
    }
    const cookies = ["id=1; Domain=localhost; Path=/", "arboretum_0123=x", "=arboretum_0123=x", "theme=dark"];
    const { "set-cookie": set } = await answer(...cookies.map((it) => ["set-cookie", it]));
    assert.deepEqual(set, ["id=1; Path=/", "theme=dark"]);
  });

  await t.step("an upload of 64 MiB arrives whole", async () => {
    const chunks = Array(64).fill(randomBytes(2 ** 20));
    const [answer] = await once(Readable.from(chunks).pipe(preview.request("POST", "/upload")), "response");
    assert.equal(await text(answer), chunks.reduce((hash, it) => hash.update(it), createHash("sha256")).digest("hex"));
  });

  await t.step("an application's refusal of an upload or an upgrade arrives with its text", async () => {
    const upload = preview.request("POST", "/refuse").on("error", () => {});
    upload.setHeader("connection", "keep-alive").write(new Uint8Array(1024));
    const [answer] = await once(upload, "response");
    assert.deepEqual([answer.statusCode, await text(answer)], [413, "too large"]);
    upload.destroy();
    const { status, body } = await preview.get("/refuse", UPGRADE);
    assert.deepEqual([status, body], [413, "too large"]);
  });

  await t.step("a stream arrives as it is written, and a compressed body as it was sent", async () => {
    const [answer] = await once(preview.request("GET", "/stream").end(), "response");
    await once(answer, "readable");
    assert.equal(String(answer.read()), "first");
    await preview.get("/finish");
    assert.equal(await text(answer), "last");
    const [packed] = await once(preview.request("GET", "/gzip").end(), "response");
    assert.equal(String(gunzipSync(await buffer(packed))), "packed");
  });

  await t.step("revoking a device closes its WebSocket, and ends its cookie and its unused link", async () => {
    const login = await daemon.fetch("/api/v1/auth/login", { method: "POST", body: `{"token":"${daemon.token}"}` });
    const device: Device = await login.json();
    const init = { method: "POST", headers: { cookie: login.headers.get("set-cookie")!.split(";")[0]! } };
    const link = async () =>
      new PreviewClient((await (await fetch(`${daemon.url}/api/v1${cart.url}/preview`, init)).json()).url);
    const [opened, unused] = [await (await link()).redeem(), await link()];
    const socket = await openSocket(opened);
    socket.send("hello");
    assert.equal(String((await once(socket, "message"))[0]), "got hello");

    await Promise.all([once(socket, "close"), forest.api.delete(`/devices/${device.id}`)]);
    assert.equal((await opened.get("/")).status, 401);
    assert.equal((await unused.get(unused.url.pathname + unused.url.search)).status, 401);
    assert.equal((await preview.get("/")).status, 200);
  });

  const DESK = "https://desk.tailnet.test";
  const fromPhone = async (url: string) => {
    const headers = { host: "desk.tailnet.test", authorization: `Bearer ${daemon.token}` };
    return await rawRequest(`${daemon.url}/api/v1${url}/preview`, { method: "POST", headers });
  };
  const doctor = async () => {
    const findings: Finding[] = JSON.parse((await runCli(forest.sandbox, ["doctor", "--json"])).stdout);
    const { status, detail, fix } = findings.find(({ name }) => name === "Previews")!;
    return `${status}: ${detail}. ${fix}`;
  };

  await t.step("the run and its preview outlive a killed daemon, and a phone is told what it lacks", async () => {
    const { pid } = JSON.parse((await preview.get("/echo")).body);
    daemon.options.args = ["--origin", DESK, "--preview-port", String(preview.listenerPort)];
    await daemon.restart();
    await forest.expect(cart, { run: "running", ports: [port!] });
    assert.equal(JSON.parse((await preview.get("/echo")).body).pid, pid);

    const { status, body } = await fromPhone(cart.url);
    assert.deepEqual([status, JSON.parse(body).error.code], [409, "no_preview_origin"]);
    const command = `tailscale serve --bg --https=8443 ${preview.listenerPort}`;
    assert.match(await doctor(), new RegExp(`^warn: .*${command}.*--preview-origin ${DESK}:8443$`));
  });

  await t.step("behind a proxy, a taken port is named, and a device has one preview at a time", async () => {
    const { port: listenerPort } = forest.use(reservePort());
    const taken = Deno.listen({ hostname: "127.0.0.1", port: listenerPort });
    const shared = `http://127.0.0.1:${listenerPort}`;
    daemon.options.args = ["--origin", DESK, "--preview-port", String(listenerPort), "--preview-origin", shared];
    await daemon.restart();
    assert.match((await fromPhone(cart.url)).body, /the port is in use.*--preview-port/);
    taken.close();
    assert.match(await doctor(), /^ok: .* leads to the preview port/);

    const open = async (url: string) => await new PreviewClient(JSON.parse((await fromPhone(url)).body).url).redeem();
    const first = await open(cart.url);
    assert.equal(first.url.origin, shared);
    const { headers } = await first.get('/answer?clear-site-data="cookies"');
    assert.deepEqual([headers["clear-site-data"], headers.vary], [undefined, "Cookie"]);
    assert.match((await (await open(coupons.url)).get("/")).body, /Application of coupons/);
    assert.equal((await first.get("/")).headers[PREVIEW_HEADER], "no_preview");
    assert.match((await forest.api.post<PreviewLink>(`${cart.url}/preview`)).url, /^http:\/\/fix-cart-\w+\.localhost:/);
  });

  await t.step("the dashboard takes only navigations from a page at another origin", async () => {
    const statusOf = async (site: string, mode: string) => {
      const headers = { authorization: `Bearer ${daemon.token}`, "sec-fetch-site": site, "sec-fetch-mode": mode };
      return (await rawRequest(`${daemon.url}/api/v1/sessions`, { headers })).status;
    };
    assert.equal(await statusOf("same-site", "no-cors"), 403);
    assert.equal(await statusOf("same-site", "navigate"), 200);
    assert.equal(await statusOf("same-origin", "no-cors"), 200);
  });

  await t.step("a run ends if its worktree was deleted while no daemon ran", async () => {
    const { pid } = JSON.parse((await (await PreviewClient.open(forest.api, coupons.id)).get("/echo")).body);
    await daemon.stop();
    forest.main.git("worktree", "remove", "--force", coupons.path);
    await daemon.start();
    await untilGone(pid);
  });

  await t.step("the dashboard's own origin is refused as the previews'", async () => {
    const { code, stderr } = await runCli(forest.sandbox, ["--origin", DESK, "--preview-origin", DESK]);
    assert.equal(code, 1);
    assert.match(stderr, /Cannot serve previews at the dashboard's address/);
  });
});
