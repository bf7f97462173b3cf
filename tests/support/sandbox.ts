// A throwaway home, data directory and environment, so that nothing under test sees the real ones.

import { dirname, join } from "node:path";
import { createHome } from "../../cli/demo/home.ts";
import type { Context } from "../../core/context.ts";
import { childEnvironment } from "../../core/environment.ts";
import { Log } from "../../core/platform/log.ts";
import { Presence } from "../../core/presence.ts";
import { Store } from "../../core/platform/store/store.ts";
import { Topics } from "../../core/topics.ts";

export { API_KEY } from "../../cli/demo/home.ts";

const PATH = `${dirname(Deno.execPath())}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin`;

export class Sandbox extends AsyncDisposableStack {
  readonly root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "arboretum-" }));
  readonly home = join(this.root, "home");
  readonly claudeDir = join(this.home, ".claude");
  dataDir = join(this.root, "data");
  /** A whole environment: pass it with `clearEnv: true`. */
  readonly env = createHome(this.home, PATH);

  constructor() {
    super();
    this.defer(() => Deno.remove(this.root, { recursive: true }));
  }

  /** What the daemon gives its parts, for testing one of them in this process. */
  async context(): Promise<Context> {
    const { dataDir, claudeDir, home } = this;
    await Deno.mkdir(dataDir, { recursive: true, mode: 0o700 });
    const network = { host: "127.0.0.1", port: 0, origins: [], pushOrigins: [] };
    return {
      options: { ...network, dataDir, claudeBin: "claude", claudeDir, home, env: childEnvironment(this.env) },
      store: this.use(await Store.open(join(dataDir, "store.db"))),
      log: new Log(join(dataDir, "daemon.log")),
      topics: new Topics(),
      presence: new Presence(),
    };
  }
}
