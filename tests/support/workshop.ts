// What a browser test of Claude starts from: a repository, the scripted model, the daemon and Chromium.

import type { NewSession } from "../../protocol/sessions.ts";
import { DESK, TestBrowser } from "./browser.ts";
import { type ClaudeSetup, prepareClaude } from "./claude.ts";
import { TestDaemon } from "./daemon.ts";
import { TestRepo } from "./repo.ts";
import { Sandbox } from "./sandbox.ts";
import { type Script, ScriptedModel } from "./scripted_model.ts";

export async function openWorkshop(
  options: Parameters<typeof TestBrowser.open>[1] = DESK,
  scripts?: Record<string, Script>,
  setup: Partial<ClaudeSetup> = {},
) {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  const model = stack.use(new ScriptedModel(scripts));
  const repo = TestRepo.create(sandbox);
  await prepareClaude(sandbox, model, { trusted: [repo.path], ...setup });
  const daemon = stack.use(await TestDaemon.start(sandbox));
  const browser = stack.use(await TestBrowser.open(daemon, options));
  const running = stack.move();
  return {
    ...{ sandbox, model, repo, daemon, browser, page: browser.page },
    claude: (request: Partial<NewSession> = {}) =>
      daemon.startSession({ command: "claude", cwd: repo.path, ...request }),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}
