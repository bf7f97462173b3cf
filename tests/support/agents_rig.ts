// The real daemon with both real agents, each on its scripted model, and one repository that both trust.

import type { NewSession } from "../../protocol/sessions.ts";
import type { Changes } from "../../protocol/changes.ts";
import type { NewTask, Repo, Task } from "../../protocol/worktrees.ts";
import { prepareClaude } from "./claude.ts";
import { ClaudeSession } from "./claude_rig.ts";
import { prepareCodex } from "./codex.ts";
import { TestDaemon } from "./daemon.ts";
import { FILES, type Tree } from "./forest.ts";
import { PushService } from "./push_service.ts";
import { TestRepo } from "./repo.ts";
import { Sandbox } from "./sandbox.ts";
import { say, ScriptedModel } from "./scripted_model.ts";
import { ScriptedResponses } from "./scripted_responses.ts";
import { until } from "./until.ts";

export const AGENTS = ["claude", "codex"] as const;

/** What either model replies when it meets `@review`, as it does in a diff that holds it. */
const REVIEW =
  "Two things.\n\n- `list.txt:2`: Name the unit.\nlist.txt:3: This is never read.\nlist.txt:99: No such line.";

export class AgentsRig extends AsyncDisposableStack {
  readonly sandbox = this.use(new Sandbox());
  readonly models = {
    claude: this.use(new ScriptedModel({ review: () => [[say(REVIEW)]] })),
    codex: this.use(new ScriptedResponses({ review: () => [REVIEW] })),
  };
  readonly push = this.use(new PushService());
  readonly main = TestRepo.create(this.sandbox, "shop", FILES);
  daemon!: TestDaemon;
  repo!: Repo;

  static async start(): Promise<AgentsRig> {
    const rig = new AgentsRig();
    await prepareClaude(rig.sandbox, rig.models.claude, { trusted: [rig.main.path] });
    await prepareCodex(rig.sandbox, rig.models.codex, [rig.main.path]);
    rig.daemon = rig.use(await TestDaemon.start(rig.sandbox, { args: rig.push.args }));
    rig.repo = await rig.daemon.api.post<Repo>("/repos", { path: rig.main.path });
    return rig;
  }

  async task(request: Omit<NewTask, "repoId">): Promise<{ tree: Tree; session: ClaudeSession }> {
    const { worktree: { id, path }, sessionId } = await this.daemon.api.post<Task>("/tasks", {
      repoId: this.repo.id,
      ...request,
    });
    return {
      tree: Object.assign(this.main.at(path), { id, url: `/worktrees/${id}` }),
      session: this.session(sessionId!),
    };
  }

  async startSession(request: NewSession): Promise<ClaudeSession> {
    return this.session((await this.daemon.api.post<{ id: string }>("/sessions", request)).id);
  }

  session(id: string): ClaudeSession {
    return new ClaudeSession(this, id);
  }

  untilChanges({ id, url }: Tree, check: (changes: Changes) => unknown): Promise<Changes> {
    const topic = { on: (look: () => void) => this.daemon.client.watch(`changes:${id}`, look) };
    let changes: Changes | undefined;
    return until(() => `${check} of ${JSON.stringify(changes)}`, topic, async () => {
      changes = await this.daemon.api.get<Changes>(`${url}/changes`);
      return !!check(changes) && changes;
    });
  }
}
