// A real sshd on loopback, behind a relay that can lose the link, and an `ssh` for a sandbox that knows it as "box".

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { Machine, MachineState } from "../../protocol/machines.ts";
import type { List } from "../../protocol/rest.ts";
import type { TestDaemon } from "./daemon.ts";
import { reservePort } from "./ports.ts";
import { TICKS } from "./processes.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

export class TestSshd extends AsyncDisposableStack {
  /** Nothing that sshd sends gets through, and the connections stay open. */
  losesReplies = false;
  /** Each new connection is closed at once. */
  isUnreachable = false;
  readonly #connections = new Set<Deno.Conn>();
  readonly #relay = this.use(Deno.listen({ hostname: "127.0.0.1", port: 0 }));
  readonly port = this.use(reservePort()).port;

  private constructor(readonly directory: string) {
    super();
  }

  /** Commands that it runs get the sandbox's home. */
  static async start({ root, home }: Sandbox, { detached = false } = {}): Promise<TestSshd> {
    const sshd = new TestSshd(await Deno.makeTempDir({ dir: root }));
    const file = (name: string) => join(sshd.directory, name);
    for (const name of ["host", "user"]) sshd.makeKey(name);
    writeFileSync(
      file("sshd_config"),
      [
        `ListenAddress 127.0.0.1:${sshd.port}`,
        `HostKey ${file("host")}`,
        `AuthorizedKeysFile ${file("authorized")}`,
        `SetEnv HOME=${home}`,
        ...["StrictModes no", "UsePAM no", "PermitUserRC no", "PidFile none", "MaxStartups 100"],
        ...["PasswordAuthentication no", "KbdInteractiveAuthentication no"],
      ].join("\n"),
    );
    sshd.authorize("user");
    if (Deno.uid() === 0) await Deno.mkdir("/run/sshd", { recursive: true });
    const args = ["-D", "-e", "-f", file("sshd_config")];
    const child = new Deno.Command("/usr/sbin/sshd", { args, clearEnv: true, stderr: "null", detached }).spawn();
    sshd.defer(async () => void (sshd.cut(), child.kill(), await child.status));
    await until("sshd", TICKS, () => sshd.#connect().then((it) => (it.close(), true), () => false));
    sshd.#accept();
    return sshd;
  }

  makeKey(name: string, passphrase = ""): string {
    const args = ["-q", "-t", "ed25519", "-N", passphrase, "-f", join(this.directory, name)];
    new Deno.Command("ssh-keygen", { args }).outputSync();
    return readFileSync(join(this.directory, `${name}.pub`), "utf8");
  }

  authorize(name: string): void {
    appendFileSync(join(this.directory, "authorized"), readFileSync(join(this.directory, `${name}.pub`)));
  }

  /** `ssh` ignores HOME, so a wrapper gives it its config. `hosts` go before the settings for every host. */
  installClient({ env }: Sandbox, hosts = ""): void {
    const bin = Deno.makeTempDirSync({ dir: this.directory });
    writeFileSync(join(bin, "known_hosts"), `box ${readFileSync(join(this.directory, "host.pub"))}`);
    writeFileSync(
      join(bin, "config"),
      `${hosts}
      Host *
      HostName 127.0.0.1
      Port ${this.#relay.addr.port}
      HostKeyAlias box
      User ${userInfo().username}
      IdentitiesOnly yes
      UserKnownHostsFile ${bin}/known_hosts
      Host * !locked
      IdentityFile ${this.directory}/user`,
    );
    writeFileSync(join(bin, "ssh"), `#!/bin/sh\nexec /usr/bin/ssh -F ${bin}/config "$@"\n`, { mode: 0o755 });
    env.PATH = `${bin}:${env.PATH}`;
  }

  cut(): void {
    for (const connection of this.#connections) connection[Symbol.dispose]();
    this.losesReplies = false;
  }

  #connect(): Promise<Deno.TcpConn> {
    return Deno.connect({ hostname: "127.0.0.1", port: this.port });
  }

  async #accept(): Promise<void> {
    for await (const client of this.#relay) {
      if (this.isUnreachable) client.close();
      else this.#pass(client).catch(() => {});
    }
  }

  async #pass(client: Deno.TcpConn): Promise<void> {
    using ends = new DisposableStack();
    const server = await this.#connect();
    for (const end of [client, server]) {
      end.setNoDelay(true);
      this.#connections.add(ends.use(end));
    }
    const copy = async (from: Deno.Conn, to: Deno.Conn) => {
      const writer = to.writable.getWriter();
      for await (const bytes of from.readable) if (from === client || !this.losesReplies) await writer.write(bytes);
    };
    await Promise.race([copy(client, server), copy(server, client)]);
  }
}

export function addMachine(hub: TestDaemon, name: string, dataDir?: string, destination = "box"): Promise<Machine> {
  hub.client.subscribe({ allMachines: true });
  return hub.api.post("/machines", { name, destination, dataDir });
}

export function untilMachine(hub: TestDaemon, name: string, state: MachineState, problem?: RegExp): Promise<Machine> {
  let found: Machine | undefined;
  hub.client.subscribe({ allMachines: true });
  return until(() => `${name} to be ${state} (${problem}): ${JSON.stringify(found)}`, hub.changed, async () => {
    found = (await hub.api.get<List<Machine>>("/machines")).items.find((it) => it.name === name);
    return found?.state === state && (problem?.test(found.problem ?? "") ?? true) && found;
  });
}
