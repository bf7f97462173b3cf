import assert from "node:assert/strict";
import { mock } from "node:test";
import { GRANT_LIFETIME_MS, Grants } from "../../core/previews/grants.ts";
import { parseSocketTable } from "../../core/previews/system/linux.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a link works for a minute and a cookie for seven days, each on its own host, for one port", async () => {
  await using sandbox = new Sandbox();
  const grants = new Grants((await sandbox.context()).store, () => true);
  let now = Date.now();
  sandbox.adopt(mock.method(Date, "now", () => now), ({ mock }) => mock.restore());
  const origins = { origin: "http://cart.localhost:7318", dashboardOrigin: "http://localhost:7317" };
  const target = { deviceId: "phone", worktreeId: "cart", port: null, sharesHost: false, ...origins };
  const [early, late] = [grants.issueTicket(target), grants.issueTicket(target)];

  now += 59_000;
  assert.equal(await grants.redeem(early, "other.localhost"), undefined);
  const { grant, secret } = (await grants.redeem(early, "cart.localhost"))!;
  assert.deepEqual(await Promise.all([grants.fixPort(grant, 5173), grants.fixPort(grant, 3000)]), [5173, 5173]);
  now += 2000;
  assert.equal(await grants.redeem(late, "cart.localhost"), undefined);
  assert.equal(grants.find(secret, "cart.localhost")?.port, 5173);
  now += GRANT_LIFETIME_MS;
  assert.deepEqual([grants.find(secret, "cart.localhost"), grants.hasAny], [undefined, false]);
});

Deno.test("only listening sockets that loopback reaches are read from the kernel's table", () => {
  const row = (local: string, state: string, inode: number) =>
    `  1: ${local} 00000000:0000 ${state} 00000000:00000000 00:00000000 00000000  1000        0 ${inode} 1 0 100 0`;
  const table = [
    row("0100007F:1435", "0A", 1),
    row("0100007F:1436", "01", 2),
    row("0501A8C0:1437", "0A", 3),
    row("00000000000000000000000001000000:1438", "0A", 4),
    row("0000000000000000FFFF00000100007F:1439", "0A", 5),
    row("0000000000000000FFFF00000501A8C0:143A", "0A", 6),
  ];
  assert.deepEqual(parseSocketTable(table.join("\n")), [
    { id: "socket:[1]", port: 5173, address: "127.0.0.1" },
    { id: "socket:[4]", port: 5176, address: "::1" },
    { id: "socket:[5]", port: 5177, address: "127.0.0.1" },
  ]);
});
