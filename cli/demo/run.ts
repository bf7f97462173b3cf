// Runs the demo until the user stops it, and then deletes all that it made.

import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isOlder, OLDEST } from "../../core/platform/compare_versions.ts";
import { messageOf, Refusal } from "../../core/platform/refusal.ts";
import { ask } from "../tools.ts";
import { startDaemon } from "./daemon.ts";
import { fetchClaude, PINNED_CLAUDE_VERSION } from "./fetch_claude.ts";
import { configureClaude, createHome, type Home } from "./home.ts";
import { createRepositories, startDemoModel, startTasks } from "./scenario.ts";
import { checkShop, runShop } from "./shop_server.ts";

/** `flags` go to the daemon. */
export async function runDemo(claudeBin: string | undefined, flags: string[]): Promise<void> {
  const stopped = new AbortController();
  const untilStopped = new Promise((resolve) => stopped.signal.addEventListener("abort", resolve));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) Deno.addSignalListener(signal, () => stopped.abort());

  try {
    await using stack = new AsyncDisposableStack();
    const home = openHome(stack);
    const claude = await chooseClaude(home, claudeBin);
    const model = stack.use(startDemoModel());
    const repositories = await createRepositories(home);
    await configureClaude(home, model, { trusted: repositories });
    const daemon = stack.use(await startDaemon(home, ["--claude-bin", claude, ...flags]));
    const tasks = await startTasks(daemon.api, repositories, stopped.signal);
    await runShop(daemon.api, tasks["fix-cart-total"]!.worktree);
    await checkShop(daemon.api, [tasks["fix-cart-total"]!.worktree, tasks.coupons!.worktree]);

    console.log(`\nToken: ${daemon.token}\nListening on ${daemon.url}\n`);
    console.log("Open that address and sign in with the token. Ctrl-C ends the demo and deletes all that it made.");
    await Promise.race([untilStopped, daemon.exited]);
  } catch (error) {
    // Ctrl-C also reaches the programs that the demo is waiting for.
    if (!stopped.signal.aborted) throw new Refusal("unavailable", messageOf(error));
  }
  console.log("\nThe demo has ended, and its files are deleted.");
}

function openHome(stack: AsyncDisposableStack): Home {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "arboretum-demo-" }));
  stack.defer(() => rm(root, { recursive: true, maxRetries: 3 }));
  const home = join(root, "home");
  const env = createHome(home, Deno.env.get("PATH") ?? "");
  // A package is looked up in Deno's cache by its registry's address.
  for (const [name, value] of Object.entries(Deno.env.toObject())) {
    if (/^(JSR_URL|NPM_CONFIG_REGISTRY)$/.test(name)) env[name] = value;
  }
  return { home, env };
}

/** The user's own Claude Code, if it runs without their home and is new enough. Otherwise one from npm. */
async function chooseClaude({ home, env }: Home, named: string | undefined): Promise<string> {
  const program = named ?? "claude";
  try {
    const [version] = (await ask(program, ["--version"], { cwd: home, env, clearEnv: true })).match(/\d+\.\d+\.\d+/) ??
      [];
    if (!version || isOlder(version, OLDEST.claude)) {
      throw new Error(`"${program}" is not version ${OLDEST.claude} or later`);
    }
    console.log(`Starting the demo with your Claude Code ${version}. It does not use your account or your settings.`);
    return program;
  } catch (error) {
    if (named) throw new Error(`Cannot start the demo: ${messageOf(error)}`);
    console.log(`Starting the demo with Claude Code ${PINNED_CLAUDE_VERSION} from npm, since ${messageOf(error)}.`);
    // On PATH, so that the demo's shells have it too.
    const link = join(home, "bin/claude");
    await Deno.mkdir(dirname(link));
    await Deno.symlink(await fetchClaude(PINNED_CLAUDE_VERSION), link);
    env.PATH = `${dirname(link)}:${env.PATH}`;
    return link;
  }
}
