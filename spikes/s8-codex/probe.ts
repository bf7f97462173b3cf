// What do Codex's terminal report, title, session file and hooks each tell? With a folder as argument, saves its screens.

import { globSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { TerminalProcess } from "../../core/terminal/terminal_process.ts";
import { prepareCodex } from "../../tests/support/codex.ts";
import { TestRepo } from "../../tests/support/repo.ts";
import { ScriptedResponses } from "../../tests/support/scripted_responses.ts";
import { ShimSandbox } from "../../tests/support/shims.ts";

const [captures] = Deno.args;
await using model = new ScriptedResponses();
await using sandbox = await ShimSandbox.open();
const { path: cwd } = TestRepo.create(sandbox);
await prepareCodex(sandbox, model, []);
let linesRead = 0;

function start(args: string[], cols = 80, rows = 24, env = sandbox.env): Promise<TerminalProcess> {
  const argv = ["codex", "--no-daemon", "--config", 'tui.terminal_title=["thread-id"]', ...args];
  linesRead = 0;
  return sandbox.sessions.spawn({ command: "bash", argv, cwd, env: { ...env, TERM: "xterm-256color" }, cols, rows });
}

/** Presses each of `keys`, and prints what each source then says. */
async function trial(name: string, terminal: TerminalProcess, ...keys: string[]): Promise<void> {
  for (const key of keys) await terminal.write(key).then(() => delay(300));
  await delay(keys.length > 0 ? 1500 : 4000);
  const screen = await terminal.screen();
  const [file] = globSync(`${sandbox.env.CODEX_HOME}/sessions/**/*${screen.title.slice(0, 29) || "none"}*`);
  const records = file ? Deno.readTextFileSync(file).trim().split("\n").map((line) => JSON.parse(line).payload) : [];
  const news = records.slice(linesRead).map(({ type }) => type).filter((type) => /^t(ask|urn)_|_call/.test(type));
  linesRead = records.length;
  console.log(name.padEnd(15), `${screen.report} | title ${screen.title} | file ${file ? news : "none"}`);
  if (captures) await Deno.writeTextFile(join(captures, `${name}.json`), `${JSON.stringify(screen, null, 1)}\n`);
}
const say = (text: string): string[] => [`\x1b[200~${text} \x1b[201~`, "\r"];

const codex = await start([]);
await trial("trust", codex);
await trial("idle", codex, "\r");
await trial("command", codex, ...say("@bash:touch built.txt"));
await trial("finished", codex, "\r");
await trial("edit", codex, ...say("@write:new.js"));
await trial("denied", codex, "\x1b");
await trial("script", codex, ...say("@script:scripted.js"));
await trial("script-edit", codex, "\r");
await trial("error", codex, "\x1b", ...say("@400"));
await trial("working", codex, ...say("@hold"));
await trial("draft", codex, "\x1b", "\x1b[200~one\ntwo\x1b[201~");
await trial("model-menu", codex, "\x03", ...say("/model"));
await trial("long-command", await start(["@bashmulti"], 45, 20));
await trial("hook", await start(["--config", 'hooks.Stop=[{hooks=[{type="command",command="true"}]}]']));
await Deno.mkdir(join(sandbox.root, "empty"));
await trial("signed-out", await start([], 80, 24, { ...sandbox.env, CODEX_HOME: join(sandbox.root, "empty") }));
