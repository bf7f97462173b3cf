// `arboretum demo` as a user runs it, in whichever way Arboretum is installed.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Api, type List } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { PreviewClient } from "./previews.ts";
import { TICKS } from "./processes.ts";
import type { Sandbox } from "./sandbox.ts";
import { untilGone } from "./shims.ts";
import { until } from "./until.ts";

/** It opens with its tasks, an answer takes effect, and Ctrl-C leaves no process or file. Returns what it printed. */
export async function assertDemoWorks(sandbox: Sandbox, [program, ...args]: string[]): Promise<string> {
  const temporary = await Deno.makeTempDir({ dir: sandbox.root });
  const listHome = () => readdirSync(sandbox.home, { recursive: true }).sort();
  const homeBefore = listHome();
  const env = { ...sandbox.env, TMPDIR: temporary, ANTHROPIC_API_KEY: "the-users-own", MY_SECRET: "hidden" };
  const options = { args: [...args, "demo"], cwd: sandbox.home, env, clearEnv: true, stdout: "piped" } as const;
  const demo = new Deno.Command(program!, options).spawn();
  let printed = "";
  let sessions: SessionSummary[];
  let shopPort: number;
  try {
    for await (const text of demo.stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
      if ((printed += text).includes("Ctrl-C")) break;
    }
    const [, token, url] = printed.match(/^Token: (\S+)\nListening on (\S+)$/m) ?? assert.fail(printed);
    const api = new Api({ url, token });
    sessions = (await api.get<List<SessionSummary>>("/sessions")).items;
    const states = sessions.map(({ dialog, outcome }) => dialog?.kind ?? outcome?.kind);
    assert.deepEqual(states.sort(), ["finished", "finished", "permission", "question"]);
    assert(sessions.every(({ cwd }) => cwd.startsWith(temporary)));

    const shop = await until("the shop's server", TICKS, async () => {
      return (await api.get<List<Worktree>>("/worktrees")).items.find(({ ports }) => ports.length > 0);
    });
    shopPort = shop.ports[0]!;
    assert.match((await (await PreviewClient.open(api, shop.id)).get("/cart.js")).body, /item\.price/);

    const { id, dialog } = sessions.find(({ dialog }) => dialog?.kind === "permission")!;
    const optionId = dialog!.options.find(({ intent }) => intent === "allow")!.id;
    await api.post(`/sessions/${id}/answer`, { dialogId: dialog!.id, optionId });
    await api.post(`/sessions/${id}/prompt`, { text: `!env > ${join(sandbox.root, "demo.env")}` });
    const seen = await until(
      "the session's environment",
      TICKS,
      () => Deno.readTextFile(join(sandbox.root, "demo.env")).catch(() => ""),
    );
    assert.doesNotMatch(seen, /the-users-own|MY_SECRET/);
  } finally {
    await Promise.try(() => demo.kill("SIGINT")).catch(() => {});
    await demo.status;
  }
  assert.equal((await demo.status).code, 0);
  await Promise.all(sessions.map(({ pid }) => untilGone(pid!)));
  await assert.rejects(Deno.connect({ port: shopPort }), Deno.errors.ConnectionRefused);
  assert.deepEqual(readdirSync(temporary), []);
  assert.deepEqual(listHome(), homeBefore);
  return printed;
}
