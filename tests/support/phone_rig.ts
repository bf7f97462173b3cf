// A daemon with the real Claude in a worktree, and a push service to tell of it.

import type { NewSession } from "../../protocol/sessions.ts";
import type { Repo, Worktree } from "../../protocol/worktrees.ts";
import { prepareClaude } from "./claude.ts";
import { TestDaemon } from "./daemon.ts";
import { PushService } from "./push_service.ts";
import { TestRepo } from "./repo.ts";
import { Sandbox } from "./sandbox.ts";
import { ScriptedModel } from "./scripted_model.ts";

export class PhoneRig extends AsyncDisposableStack {
  readonly sandbox = this.use(new Sandbox());
  readonly model = this.use(new ScriptedModel());
  readonly service = this.use(new PushService());
  daemon!: TestDaemon;
  /** On the branch `fix-cart` of the repository `shop`. */
  checkout!: TestRepo;

  static async open(args: string[] = []): Promise<PhoneRig> {
    const rig = new PhoneRig();
    const repo = TestRepo.create(rig.sandbox);
    await prepareClaude(rig.sandbox, rig.model, { trusted: [repo.path] });
    const { api } = rig.daemon = rig.use(await TestDaemon.start(rig.sandbox, { args: [...rig.service.args, ...args] }));
    const { id } = await api.post<Repo>("/repos", { path: repo.path });
    rig.checkout = repo.at((await api.post<Worktree>("/worktrees", { repoId: id, branch: "fix-cart" })).path);
    return rig;
  }

  /** Returns the session's id. */
  async start(request: Partial<NewSession> = {}): Promise<string> {
    return (await this.daemon.startSession({ command: "claude", cwd: this.checkout.path, ...request })).id;
  }
}
