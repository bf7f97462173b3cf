// A repository lies on a file system that never answers.

import assert from "node:assert/strict";
import { PROGRAM, TestDaemon } from "../../support/daemon.ts";
import { HAS_PROC } from "../../support/processes.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import type { Repo, Worktree } from "../../../protocol/worktrees.ts";

const UNSHARE = ["--user", "--map-root-user", "--mount"];
/** FUSE with no server. Every access waits, until the shell's end closes the device. */
const HANG = 'exec 3<>/dev/fuse && mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 hung "$0"';
const probe = new Deno.Command("unshare", { args: [...UNSHARE, "sh", "-c", HANG, "/mnt"] });
const CAN_HANG = HAS_PROC && (await probe.output()).success;

Deno.test("the daemon starts terminals while git waits on a hung mount", { ignore: !CAN_HANG }, async () => {
  await using sandbox = new Sandbox();
  const main = TestRepo.create(sandbox);
  await using daemon = await TestDaemon.start(sandbox, { program: ["unshare", ...UNSHARE, ...PROGRAM] });
  const repo = await daemon.api.post<Repo>("/repos", { path: main.path });
  const task = await daemon.api.post<Worktree>("/worktrees", { repoId: repo.id, branch: "work" });

  const enter = [`--target=${daemon.pid}`, "--user", "--mount", "--preserve-credentials"];
  const args = [...enter, "sh", "-c", `${HANG} && echo && exec cat`, main.path];
  const mount = new Deno.Command("nsenter", { args, stdin: "piped", stdout: "piped" }).spawn();
  for await (const _ of mount.stdout) break;
  // This runs git in the main checkout at once.
  const waiting = daemon.api.post(`/worktrees/${task.id}/unlock`).catch(() => {});
  try {
    const session = await daemon.startSession({ command: "bash", cwd: sandbox.home });
    assert.equal(session.status, "running");
  } finally {
    await mount.stdin.close();
    await Promise.all([mount.status, waiting]);
  }
});
