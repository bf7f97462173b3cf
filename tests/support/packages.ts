// What every way of installing Arboretum is put through.

import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { HistoryList } from "../../protocol/history.ts";
import { prepareClaude } from "./claude.ts";
import type { ClaudeSession, Rig } from "./claude_rig.ts";
import { TestDaemon } from "./daemon.ts";
import { TestRepo } from "./repo.ts";
import type { Sandbox } from "./sandbox.ts";
import { ScriptedModel } from "./scripted_model.ts";
import { TranscriptWriter } from "./transcripts.ts";
import { until } from "./until.ts";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a tool that must succeed, and returns what it printed. With no `env` it gets this process's, and its network. */
export async function tool([program, ...args]: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program!, { args, ...options }).output();
  const printed = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  assert(success, `${[program, ...args].join(" ")} failed:\n${printed}`);
  return printed;
}

/** The project's files as they are now, committed to a repository in the sandbox. */
export async function snapshotProject(sandbox: Sandbox): Promise<TestRepo> {
  const repo = TestRepo.create(sandbox, "upstream");
  const listed = await tool(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: CHECKOUT });
  for (const file of listed.split("\0").filter((file) => file && existsSync(join(CHECKOUT, file)))) {
    cpSync(join(CHECKOUT, file), join(repo.path, file));
  }
  repo.commit("Add the project");
  return repo;
}

/** Starts the rig's daemon as `program`, in a home whose Deno and Node projects are somebody else's. */
export async function serveWith(rig: Rig, program: string[]): Promise<void> {
  await Deno.mkdir(rig.project, { recursive: true });
  for (const folder of [rig.sandbox.home, rig.project]) {
    await Deno.writeTextFile(join(folder, "deno.json"), '{ "imports": { "preact": "./mine.ts" }, "unstable": ["kv"] }');
    await Deno.writeTextFile(join(folder, "package.json"), '{ "dependencies": { "preact": "8" } }');
  }
  rig.model = rig.use(new ScriptedModel());
  await prepareClaude(rig.sandbox, rig.model, { trusted: [rig.project] });
  rig.daemon = rig.use(await TestDaemon.start(rig.sandbox, { program }));
}

/** Only a hook can hand Claude the reason for a denial as the tool's own result. */
export async function assertHooksWork(rig: Rig, session: ClaudeSession, file: string): Promise<void> {
  await session.prompt(`@bash:touch ${file}`);
  await session.choose(await session.dialog(), "deny", `Not ${file} yet`);
  await rig.model.request(({ results }) => results[0]?.text.includes(`Not ${file} yet`) ?? false);
  await session.idle();
  assert(!rig.has(file));

  await session.prompt(`Now @bash:touch ${file}`);
  await session.choose(await session.dialog(), "allow");
  await rig.model.request(({ prompt, results }) => prompt.includes(`Now @bash:touch ${file}`) && results.length > 0);
  assert(rig.has(file));
  await session.idle();
}

/** Only the indexer's process can find a word of a reply. */
export async function assertSearchWorks({ api, client, sandbox }: TestDaemon): Promise<void> {
  new TranscriptWriter(sandbox.claudeDir).prompt("Begin").reply("An aardvark");
  const history = { on: (listener: () => void) => client.watch("history", listener) };
  const { items, problem } = await until("the index", history, async () => {
    const list = await api.get<HistoryList>("/history?q=aardvark");
    return list.indexing ? undefined : list;
  });
  assert.equal(items[0]?.match?.snippet, "An aardvark", problem);
}

/** The dashboard is rendered, and every script and style that it names is served. */
export async function assertServesPages(daemon: TestDaemon): Promise<void> {
  const html = await (await daemon.fetch("/")).text();
  assert.match(html, /data-island="dashboard"/);
  const assets = [...html.matchAll(/"(\/(?:_js\/|styles\.css)[^"]*)"/g)].map(([, path]) => path!);
  assert(assets.length >= 2, html);
  for (const path of assets) {
    const response = await daemon.fetch(path);
    assert.equal(response.status, 200, path);
    await response.body?.cancel();
  }
}
