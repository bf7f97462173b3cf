// A throwaway home, data directory and environment, so that nothing under test sees the real ones.

import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { childEnvironment } from "../../core/environment.ts";
import { Log } from "../../core/platform/log.ts";
import { Presence } from "../../core/presence.ts";
import { Store } from "../../core/platform/store/store.ts";
import { Topics } from "../../core/topics.ts";

export const API_KEY = "sk-ant-made-up-key-for-tests-0123456789";
/** Loopback's discard port: whatever tries to leave the machine fails at once. */
const NOWHERE = "http://127.0.0.1:9";

/** The module cache is the one thing that is shared, since the sandbox has no network. */
const denoDir: string = JSON.parse(
  new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
).denoDir;

export class Sandbox extends AsyncDisposableStack {
  readonly root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "arboretum-" }));
  readonly home = join(this.root, "home");
  readonly claudeDir = join(this.home, ".claude");
  dataDir = join(this.root, "data");
  /** A whole environment: pass it with `clearEnv: true`. */
  readonly env: Record<string, string> = {
    HOME: this.home,
    PATH: `${dirname(Deno.execPath())}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    DENO_DIR: denoDir,
    DENO_NO_UPDATE_CHECK: "1",
    // Deno announces a download of npm metadata that its cache lacks, although it runs without it.
    DENO_LOG: "warn",
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: NOWHERE,
    HTTPS_PROXY: NOWHERE,
    NO_PROXY: "127.0.0.1,localhost",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    GIT_CONFIG_NOSYSTEM: "1",
  };

  constructor() {
    super();
    this.defer(() => Deno.remove(this.root, { recursive: true }));
    Deno.mkdirSync(this.home);
    Deno.writeTextFileSync(join(this.home, ".gitconfig"), "[user]\n\tname = Test\n\temail = test@example.com\n");
    Deno.writeTextFileSync(join(this.home, ".bashrc"), "PS1='$ '\n");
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
