// The last release is killed in the middle of a day's work, and today's code takes over its data directory.

import assert from "node:assert/strict";
import type { Changes } from "../../../protocol/changes.ts";
import type { Device } from "../../../protocol/devices.ts";
import type { PushSettings } from "../../../protocol/push.ts";
import type { List } from "../../../protocol/rest.ts";
import type { Removal, TrashEntry } from "../../../protocol/trash.ts";
import type { Repo, RepoConfig, Task, Worktree } from "../../../protocol/worktrees.ts";
import { prepareClaude } from "../../support/claude.ts";
import { Rig } from "../../support/claude_rig.ts";
import { PROGRAM, TestDaemon } from "../../support/daemon.ts";
import { assertHooksWork } from "../../support/packages.ts";
import { PushService } from "../../support/push_service.ts";
import { HAS_RELEASE, RELEASE, releasedProgram } from "../../support/release.ts";
import { TestRepo } from "../../support/repo.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";
import { TestTerminal } from "../../support/terminal.ts";

const ignore = !HAS_RELEASE && !Deno.env.get("CI");
const name = `what ${RELEASE} wrote and started opens whole${ignore ? " (skipped: it is not in the history)" : ""}`;

Deno.test(name, { ignore }, async (t) => {
  await using rig = new Rig();
  const main = TestRepo.create(rig.sandbox);
  const pushes = rig.use(new PushService());
  rig.model = rig.use(new ScriptedModel());
  await prepareClaude(rig.sandbox, rig.model, { trusted: [main.path] });
  const daemon = rig.daemon = rig.use(
    await TestDaemon.start(rig.sandbox, { program: await releasedProgram(), args: pushes.args }),
  );
  const { api } = daemon;
  const list = async <T>(path: string): Promise<T[]> => (await api.get<List<T>>(path)).items;

  const login = await daemon.fetch("/api/v1/auth/login", {
    method: "POST",
    body: JSON.stringify({ token: daemon.token }),
  });
  const phone: Device = await login.json();
  const cookie = login.headers.get("set-cookie")!.split(";")[0]!;

  const repo = await api.post<Repo>("/repos", { path: main.path });
  await api.patch(`/repos/${repo.id}`, { setup: "echo prepared" });
  const { worktree: { id: reviewedId, path } } = await api.post<Task>("/tasks", {
    repoId: repo.id,
    branch: "reviewed",
    prompt: "@say:Ready",
  });
  const finished = await daemon.untilSession(null, ({ outcome }) => outcome?.message === "Ready");
  main.at(path).write({ "cart.js": "one\ntwo\n", "seen.js": "seen\n" });
  const comment = { path: "cart.js", side: "new", line: 2, quote: "two", text: "Why two?" };
  await api.post(`/worktrees/${reviewedId}/comments`, comment);
  const changes = () => api.get<Changes>(`/worktrees/${reviewedId}/changes`);
  const { version } = (await changes()).files.find(({ path }) => path === "seen.js")!;
  await api.post(`/worktrees/${reviewedId}/viewed`, { path: "seen.js", version, viewed: true });

  const removed = main.worktree("removed").write({ "unsaved.txt": "the only copy\n" });
  const { id: removedId } = await daemon.untilWorktree(null, ({ branch }) => branch === "removed");
  const { trashId } = await api.delete<Removal>(`/worktrees/${removedId}?force=true`);

  const shell = await daemon.startSession({ command: "bash" });
  const before = new TestTerminal(daemon.client, shell.id);
  before.run("kept=yes; echo printed $((6 * 7))");
  await before.untilLine("printed 42");

  const claude = await rig.claude({ prompt: "@bash:touch asked-before.txt" });
  await claude.dialog();
  for (const text of ["@say:First queued", "@say:Second queued"]) await claude.prompt(text);

  await api.post("/push/subscriptions", pushes.subscription());
  await api.patch("/push/settings", { died: false });
  const { publicKey } = await api.get<{ publicKey: string }>("/push/key");
  const processes = async () => (await daemon.sessions()).map(({ id, pid, status }) => `${id} ${pid} ${status}`).sort();
  const running = await processes();

  daemon.options.program = PROGRAM;
  await daemon.restart("SIGKILL");

  await t.step("the token, the phone's cookie and every session are still there", async () => {
    const me = await fetch(`${daemon.url}/api/v1/auth/me`, { headers: { cookie } });
    assert.equal((await me.json()).id, phone.id);
    assert.deepEqual(await processes(), running);
    await daemon.untilSession(finished.id, ({ unread, outcome }) => unread && outcome?.message === "Ready");
  });

  await t.step("the old shim shows its screen, takes keys and resizes", async () => {
    const after = new TestTerminal(daemon.client, shell.id, { cols: 70, rows: 20 });
    await after.untilLine("printed 42");
    after.run("echo $kept $(stty size)");
    await after.untilLine("yes 20 70");
  });

  await t.step("the waiting dialog is answered, and the queued prompts follow once each, in order", async () => {
    const { dialog, queue } = await claude.until(({ dialog }) => dialog?.detail === "touch asked-before.txt");
    assert.deepEqual(queue.map(({ text }) => text), ["@say:First queued", "@say:Second queued"]);
    await claude.choose(dialog!, "allow");
    await claude.finished("Second queued");
    assert(rig.has("asked-before.txt"));
    const prompts = rig.model.requests.map(({ prompt }) => prompt).filter((prompt) => prompt.includes("queued"));
    assert.deepEqual(prompts, ["@say:First queued", "@say:Second queued"]);
  });

  await t.step("the old session's hooks reach the new daemon", () => assertHooksWork(rig, claude, "asked-after.txt"));

  await t.step("the subscription gets pushes under the same key, with its preferences", async () => {
    assert.equal((await api.get<PushSettings>("/push/settings")).preferences.died, false);
    await rig.claude({ prompt: "@400" });
    assert.equal((await pushes.push(/error/)).signer, publicKey);
  });

  await t.step("the repository keeps its settings, and the review its comment and its marks", async () => {
    assert.equal((await api.get<RepoConfig>(`/repos/${repo.id}/settings`)).settings.setup, "echo prepared");
    assert.match((await api.get<{ output: string }>(`/worktrees/${reviewedId}/setup`)).output, /prepared/);
    const { files, comments } = await changes();
    assert.deepEqual(files.map(({ path, viewed }) => [path, viewed]), [["cart.js", false], ["seen.js", true]]);
    assert.partialDeepStrictEqual(comments, [comment]);
    await api.post(`/worktrees/${reviewedId}/comments/send`);
    await rig.model.request("Why two?");
    await rig.session(finished.id).finished("You said");
    await api.post(`/worktrees/${reviewedId}/commit`, { message: "Add the cart" });
    await api.post(`/worktrees/${reviewedId}/land`, { method: "merge" });
    assert.equal(main.read("cart.js"), "one\ntwo\n");
  });

  await t.step("the trash gives back its worktree", async () => {
    assert.deepEqual((await list<TrashEntry>("/trash")).map(({ id }) => id), [trashId]);
    assert.equal((await api.post<Worktree>(`/trash/${trashId}/restore`)).path, removed.path);
    assert.equal(removed.read("unsaved.txt"), "the only copy\n");
  });
});
