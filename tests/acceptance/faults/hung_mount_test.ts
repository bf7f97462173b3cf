// A repository lies on a file system that never answers.

import assert from "node:assert/strict";
import { PROGRAM, TestDaemon } from "../../support/daemon.ts";
import { refused } from "../../support/forest.ts";
import { HAS_PROC } from "../../support/processes.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";
import type { DiskUse } from "../../../protocol/disk.ts";
import type { List } from "../../../protocol/rest.ts";
import type { Repo, Worktree } from "../../../protocol/worktrees.ts";

const UNSHARE = ["--user", "--map-root-user", "--mount"];
/** FUSE with no server. Every access waits, until the shell's end closes the device. */
const HANG = 'exec 3<>/dev/fuse && mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 hung "$0"';
const probe = new Deno.Command("unshare", { args: [...UNSHARE, "sh", "-c", HANG, "/mnt"] });
const CAN_HANG = HAS_PROC && (await probe.output()).success;

Deno.test("a hung repository is named, and the rest of the daemon goes on", { ignore: !CAN_HANG }, async () => {
  await using sandbox = new Sandbox();
  const [hung, healthy] = [TestRepo.create(sandbox, "hung"), TestRepo.create(sandbox, "healthy")];
  await using daemon = await TestDaemon.start(sandbox, { program: ["unshare", ...UNSHARE, ...PROGRAM] });
  const { api } = daemon;
  const repo = await api.post<Repo>("/repos", { path: hung.path });
  const other = await api.post<Repo>("/repos", { path: healthy.path });
  const task = await api.post<Worktree>("/worktrees", { repoId: repo.id, branch: "work" });
  const untilProblem = (pattern: RegExp) =>
    until(`a problem like ${pattern}`, daemon.changed, async () => {
      const { items } = await api.get<List<Repo>>("/repos");
      return pattern.test(items.find(({ id }) => id === repo.id)!.problem ?? "");
    });

  const enter = [`--target=${daemon.pid}`, "--user", "--mount", "--preserve-credentials"];
  const script = `${HANG} && echo && cat; exec 3>&-; umount -l "$0"`;
  const args = [...enter, "sh", "-c", script, hung.path];
  const mount = new Deno.Command("nsenter", { args, stdin: "piped", stdout: "piped" }).spawn();
  for await (const _ of mount.stdout) break;
  // This runs git in the main checkout at once.
  const waiting = api.post(`/worktrees/${task.id}/unlock`).catch(() => {});
  try {
    // More than Deno has threads for file calls.
    await Promise.all(Array.from(
      { length: 40 },
      () => refused(daemon.startSession({ command: "bash", cwd: hung.path }), 409, /hung" is not responding/),
    ));
    await untilProblem(/is not responding/);
    await refused(api.get(`/worktrees/${task.id}/changes`), 409, /is not responding/);

    const fresh = await api.post<Worktree>("/worktrees", { repoId: other.id, branch: "fresh" });
    assert.equal((await daemon.startSession({ command: "bash", worktreeId: fresh.id })).status, "running");
    for (const path of ["/", "/settings", "/history", `/worktrees/${fresh.id}`, `/worktrees/${task.id}`]) {
      const page = await daemon.fetch(path);
      assert.equal(page.status, 200, await page.text());
    }
    const { worktrees } = await api.post<DiskUse>("/disk/measure");
    assert.deepEqual(worktrees.map(({ name, bytes }) => [name, bytes !== null]), [["fresh", true], ["work", false]]);
  } finally {
    await mount.stdin.close();
    await Promise.all([mount.status, waiting]);
  }
  await untilProblem(/^$/);
});
