// With no room to write, what runs goes on, what cannot be saved is refused, and all is well once there is room.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Repo, Worktree } from "../../../protocol/worktrees.ts";
import { TestDaemon } from "../../support/daemon.ts";
import { rawRequest } from "../../support/http.ts";
import { readLog } from "../../support/log.ts";
import { HAS_PROC } from "../../support/processes.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { shimOf, untilGone } from "../../support/shims.ts";
import { RawSocket } from "../../support/socket.ts";
import { atPrompt } from "../stream/shell.ts";
import { CAN_MOUNT, fileSizeLimit, smallFileSystem } from "./disks.ts";
import { rigWith } from "./rig.ts";

const DISKS = [
  { name: "out of space", make: smallFileSystem, ignore: !CAN_MOUNT, cause: /disk is full|no space left/i },
  { name: "at a file size limit", make: fileSizeLimit, ignore: !HAS_PROC, cause: /disk I\/O error|too large/i },
];

for (const { name, make, ignore, cause } of DISKS) {
  const refusal = { status: 503, message: cause };

  Deno.test(`${name}: dialogs are still shown and answered, and a prompt is refused`, { ignore }, async () => {
    await using rig = await rigWith(make);
    const { daemon, setting: disk } = rig;
    const claude = await rig.claude({ prompt: "Build @two" });
    const first = await claude.dialog();
    await claude.prompt("Queued before");

    await disk.fill(daemon.pid);
    await assert.rejects(claude.prompt("Queued during"), refusal);
    await claude.choose(first, "allow");
    await claude.choose(await claude.dialog(), "allow");
    await claude.finished();
    assert(rig.has("first.txt") && rig.has("second.txt"));

    await disk.free(daemon.pid);
    await claude.prompt("Queued after");
    await claude.finished("Queued after");
    const prompts = rig.model.requests.filter(({ step }) => step === 0).map(({ prompt }) => prompt);
    assert.deepEqual(prompts, ["Build @two", "Queued before", "Queued after"]);
  });

  Deno.test(`${name}: a revoked device is shut out all the same`, { ignore }, async () => {
    await using rig = await rigWith(make);
    const { daemon, setting: disk } = rig;
    const body = JSON.stringify({ token: daemon.token });
    const login = await rawRequest(`${daemon.url}/api/v1/auth/login`, { method: "POST", body });
    const headers = { cookie: String(login.headers["set-cookie"]).split(";")[0]! };

    await disk.fill(daemon.pid);
    await assert.rejects(daemon.api.delete(`/devices/${JSON.parse(login.body).id}`), refusal);
    assert.equal((await rawRequest(`${daemon.url}/api/v1/auth/me`, { headers })).status, 401);
    await disk.free(daemon.pid);
  });

  Deno.test(`${name}: terminals and pages work, and what is new is refused whole`, { ignore }, async () => {
    await using sandbox = new Sandbox();
    const disk = await make(sandbox);
    await using daemon = await TestDaemon.start(sandbox, disk);
    const { api } = daemon;
    const repo = TestRepo.create(sandbox);
    const { id: repoId } = await api.post<Repo>("/repos", { path: repo.path });
    const worktree = await api.post<Worktree>("/worktrees", { repoId, branch: "before" });
    const checkout = repo.at(worktree.path).write({ "notes.txt": "unsaved work" });
    const shell = await daemon.startSession({ command: "bash" });

    await disk.fill(daemon.pid);
    await assert.rejects(daemon.startSession({ command: "bash" }), refusal);
    await assert.rejects(api.post("/images", new Blob(["GIF89a"])), refusal);
    await assert.rejects(api.post("/worktrees", { repoId, branch: "during" }), refusal);
    await assert.rejects(api.delete(`/worktrees/${worktree.id}?force=true`), { message: /space|full|large|I\/O/ });
    const terminal = await atPrompt(daemon, shell.id);
    terminal.run("echo still here");
    await terminal.untilLine("still here");
    assert.match(await (await daemon.fetch("/")).text(), /before/);

    await disk.free(daemon.pid);
    assert.equal(checkout.read("notes.txt"), "unsaved work");
    assert.equal(repo.git("branch", "--list", "during"), "");
    await api.post("/worktrees", { repoId, branch: "during" });
    await daemon.untilWorktree(worktree.id, ({ changedFiles, problem }) => changedFiles === 1 && !problem);
    const later = await daemon.startSession({ command: "bash" });
    await daemon.restart();
    assert.deepEqual((await daemon.sessions()).map(({ id }) => id), [shell.id, later.id]);
    assert.deepEqual(await Array.fromAsync(Deno.readDir(disk.outside(join(sandbox.dataDir, "images")))), []);
  });

  Deno.test(`${name}: an exit is shown, and its shim goes when it is dismissed`, { ignore }, async () => {
    await using sandbox = new Sandbox();
    const disk = await make(sandbox);
    await using daemon = await TestDaemon.start(sandbox, disk);
    const session = await daemon.startSession({ command: "bash" });
    const shim = shimOf(session);
    await disk.fill(daemon.pid);
    (await atPrompt(daemon, session.id)).run("exit 3");
    await daemon.untilSession(session.id, ({ exitCode }) => exitCode === 3);

    await disk.free(daemon.pid);
    const failures = JSON.stringify(readLog(disk.outside(sandbox.dataDir))) + daemon.stderr;
    assert.match(failures, /session\.collect\.failed/);
    await daemon.api.post(`/sessions/${session.id}/dismiss`);
    await untilGone(shim);
  });
}

Deno.test(
  "out of space: a killed daemon starts again, and its log keeps whole lines",
  { ignore: !CAN_MOUNT },
  async () => {
    await using rig = await rigWith(smallFileSystem);
    const { daemon, setting: disk } = rig;
    const dataDir = disk.outside(rig.sandbox.dataDir);
    const claude = await rig.claude({ prompt: "Build @bash" });
    await claude.dialog();

    await daemon.stop("SIGKILL");
    // Or the start would win back the room that it needs for this file.
    await Deno.remove(join(dataDir, "daemon.lock"));
    await disk.fill(0);
    // Before the daemon is disposed of, which starts it if this test could not.
    rig.defer(() => disk.free(0));
    await daemon.start();
    await claude.choose((await claude.until(({ dialog }) => dialog)).dialog!, "allow");
    await claude.finished();

    // Each failed handshake is logged, and sooner or later one runs over the end of the log's last block.
    while (!daemon.stderr.includes("connection.closed")) {
      using socket = await RawSocket.open(daemon, { hello: false });
      await socket.ask("{");
    }
    assert.partialDeepStrictEqual(readLog(dataDir), [{ event: "dialog.answered" }]);
  },
);
