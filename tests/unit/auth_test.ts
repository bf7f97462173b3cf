import assert from "node:assert/strict";
import { Limiter, TooManyAttempts } from "../../core/auth/limiter.ts";
import { checkHostAndOrigin } from "../../core/auth/origins.ts";
import { COOKIE_LIFETIME_MS, signCookie, verifyCookie } from "../../core/auth/cookie_payload.ts";
import type { Refusal } from "../../core/platform/refusal.ts";
import { makeVisible } from "../../protocol/visible.ts";

Deno.test("Host and Origin", () => {
  const proxy = "https://desk.example.ts.net";
  const table: [host: string | null, origin: string | null, expected: string, bound?: string][] = [
    ["127.0.0.1:7317", null, "ok"],
    ["localhost:7317", "http://localhost:7317", "ok"],
    ["arboretum.localhost:7317", "http://arboretum.localhost:7317", "ok"],
    ["[::1]:7317", "http://[::1]:7317", "ok"],
    ["desk.example.ts.net", proxy, "ok"],
    ["127.0.0.1:7317", proxy, "ok"],
    ["192.0.2.7:7317", "http://192.0.2.7:7317", "ok", "192.0.2.7"],
    ["192.0.2.7:7317", null, "ok", "0.0.0.0"],
    ["evil.example", null, "wrong_host", "0.0.0.0"],
    ["192.0.2.7:7317", null, "wrong_host"],
    ["localhost.evil.example", null, "wrong_host"],
    ["127.0.0.1.evil.example", null, "wrong_host"],
    ["evillocalhost", null, "wrong_host"],
    ["evil.example@localhost", null, "wrong_host"],
    [null, null, "wrong_host"],
    ["localhost:7317", "http://localhost:3000", "wrong_origin"],
    ["localhost:7317", "https://localhost:7317", "wrong_origin"],
    ["localhost:7317", "null", "wrong_origin"],
    ["desk.example.ts.net", "http://desk.example.ts.net", "wrong_origin"],
    ["desk.example.ts.net", `${proxy}:8443`, "wrong_origin"],
  ];
  for (const [host, origin, expected, bound = "127.0.0.1"] of table) {
    let result = "ok";
    try {
      checkHostAndOrigin(host, origin, { host: bound, origins: [proxy] });
    } catch (error) {
      result = (error as Refusal).code;
    }
    assert.equal(result, expected, `${host} from ${origin}`);
  }
});

Deno.test("the wait doubles with each failure, up to five minutes, and a success ends it", () => {
  const limiter = new Limiter();
  let now = 1e12;
  const waits: number[] = [];
  while (waits.length < 11) {
    try {
      limiter.attempt(() => false, now);
    } catch (error) {
      assert(error instanceof TooManyAttempts);
      waits.push(error.retryAfterSeconds);
      now += error.retryAfterSeconds * 1000;
    }
  }
  assert.deepEqual(waits, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  assert(limiter.attempt(() => true, now));
  assert(!limiter.attempt(() => false, now));
  assert(limiter.attempt(() => true, now));
});

Deno.test("a payload holds only unchanged, under its own key, and for 400 days", () => {
  const payload = { deviceId: "phone", issuedAt: Date.now(), secure: true };
  const signed = signCookie(payload, "key");
  assert.deepEqual(verifyCookie(signed, "key"), payload);
  const forged = `${signCookie({ ...payload, deviceId: "desk" }, "key").split(".")[0]}.${signed.split(".")[1]}`;
  const expired = signCookie({ ...payload, issuedAt: Date.now() - COOKIE_LIFETIME_MS - 1 }, "key");
  for (const bad of [forged, expired, signCookie(payload, "other"), signed.split(".")[0]!, `${signed}.`, "", "."]) {
    assert.equal(verifyCookie(bad, "key"), undefined, bad);
  }
});

Deno.test("what could disguise a command is spelled out", () => {
  assert.equal(makeVisible("rm\u202e x\r\x1b[2K\u200b\n\té 🌳"), "rm<U+202E> x<U+000D><U+001B>[2K<U+200B>\n\té 🌳");
});
