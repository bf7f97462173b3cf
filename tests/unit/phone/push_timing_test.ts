// Which news is pushed, to whom, and when.

import assert from "node:assert/strict";
import { permission, PushRig } from "../../support/push_rig.ts";

const ended = (kind: "finished" | "error" | "limit", unread = true) =>
  ({ activity: "idle", unread, outcome: { kind, message: "Last words", at: 1 } }) as const;

Deno.test("each kind of news is pushed once, a restart included, and an ordinary end is not news", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const dialog = permission();
  rig.set("asks", { dialog });
  rig.set("done", ended("finished"));
  rig.set("broke", ended("error"));
  rig.set("spent", ended("limit"));
  rig.set("killed", { status: "exited", signal: "SIGKILL" });
  rig.set("stopped", { status: "exited", signal: "SIGTERM", stopped: true });
  rig.set("quit", { status: "exited", exitCode: 0 });
  rig.set("shell", { command: "bash", status: "exited", exitCode: 1 });
  const news = ["asks needs you", "broke stopped on an error", "done finished", "killed died", "spent hit a limit"];
  for (const title of news) await rig.logged(new RegExp(`${title}.*sent`));

  rig.set("asks", { dialog, title: "A new title" });
  // A daemon that has just started has not read the screen yet.
  rig.set("asks");
  rig.restart();
  rig.set("asks", { dialog });
  await rig.flush();
  assert.deepEqual(rig.service.titles().sort(), [...news, "last needs you"].sort());
});

Deno.test("a dialog that is answered within a moment is only logged", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  rig.set("quick", { dialog: permission() });
  rig.set("quick");
  await rig.flush();
  assert.deepEqual(rig.service.titles(), ["last needs you"]);
  assert.equal(rig.log.at(-1), "quick needs you |  | held | It was answered within a moment");
});

Deno.test("what the user is looking at is held back, and sent if they leave it unanswered", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const page = {};
  rig.set("left", { dialog: permission() });
  rig.set("answered", { dialog: permission() });
  rig.set("read", ended("finished"));
  rig.set("died", { status: "exited", exitCode: 1 });
  rig.look(page, ["left", "answered", "read", "died"]);
  await rig.flush();
  assert.deepEqual(rig.service.titles(), ["last needs you"]);
  assert.equal(rig.log.filter((line) => line.endsWith("held | You were looking at it")).length, 4);

  rig.set("answered");
  rig.look(page, []);
  await rig.logged(/left needs you.*sent/);
  assert.deepEqual(rig.service.titles(), ["last needs you", "left needs you"]);
});

Deno.test("the dashboard's queue counts as looking at every session", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const page = {};
  rig.set("any", { dialog: permission() });
  rig.look(page, [], true);
  assert.deepEqual(rig.log, ["any needs you |  | held | You were looking at it"]);
  rig.context.presence.leave(page);
  await rig.service.push(/any needs you/);
});

Deno.test("each device chooses its kinds and details, and a revoked one gets nothing", async () => {
  await using rig = await PushRig.open();
  const [phone, watch, stolen] = [await rig.device(), await rig.device("watch"), await rig.device("stolen")];
  await rig.push.subscriptions.prefer(phone, { finished: false });
  await rig.push.subscriptions.prefer(watch, { details: false });
  rig.set("secret", ended("finished"));
  await rig.devices.revoke(stolen);
  await rig.flush();

  assert.deepEqual(rig.service.titles(), ["last needs you"]);
  assert(rig.log.includes("secret finished | phone | held | This kind is turned off there"));
  assert.deepEqual(rig.service.titles("stolen"), []);
  assert.equal((await rig.service.push(/finished/, "watch")).message.notification.title, "A session finished");
  const { body, actions } = (await rig.service.push(/needs you/, "watch")).message.notification;
  assert.deepEqual({ body, actions }, { body: "Open Arboretum for the details.", actions: [] });
});

Deno.test("a page that has stopped confirming marks nothing as read, and holds back no push", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  rig.set("away");
  rig.look({}, ["away"], true);
  rig.set("away", ended("finished"));
  await rig.service.push(/away finished/);
  assert.deepEqual(rig.attention.items.map(({ kind }) => kind), ["finished"]);
});

Deno.test("a setup that stalls is pushed once for each failure, and leads to its worktree", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const setUp = (setup: string) => {
    rig.worktrees.items = [{ id: "w", repoId: "r", branch: "fix-cart", path: "/code", setup } as never];
    rig.worktrees.changed.emit(rig.worktrees.items[0]!);
  };
  setUp("unapproved");
  const { message } = await rig.service.push(/shop \/ fix-cart needs its setup approved/);
  assert.match(message.notification.navigate, /\/worktrees\/w$/);
  setUp("running");
  setUp("failed");
  await rig.logged(/could not be set up.*sent/);
  rig.restart();
  await rig.flush();
  assert.equal(rig.service.titles().length, 3);
});

Deno.test("a turn that is being checked is pushed once, with the verdict", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const show = (id: string, state: object) => {
    const row = { id, repoId: "r", branch: id, path: "/code", fileCount: 4, changedFiles: 4, ...state } as never;
    rig.worktrees.items = [...rig.worktrees.items.filter((it) => it.id !== id), row];
    rig.worktrees.changed.emit(row);
  };
  for (const id of ["green", "red"]) {
    show(id, { isVerdictDue: true, check: { state: "running" } });
    rig.set(id, { ...ended("finished"), worktreeId: id });
  }
  await rig.flush();
  assert.deepEqual(rig.service.titles(), ["last needs you"]);

  show("green", { check: { state: "passed" } });
  show("red", { check: { state: "failed" }, checkAlert: { since: 2, message: "The check failed with exit status 1" } });
  await rig.logged(/^shop \/ green is ready: 4 files, check passed.*sent/);
  await rig.logged(/^shop \/ red has not passed its check.*sent/);
  assert.equal(rig.service.titles().length, 3);
});

Deno.test("a usage limit is one item and one push, however many sessions hit it, a restart included", async () => {
  await using rig = await PushRig.open();
  await rig.device();
  const resetsAt = Date.now() + 3_600_000;
  for (const [index, id] of ["apple", "pear"].entries()) {
    rig.usage.recordLimit("claude", resetsAt + index);
    rig.set(id, { ...ended("limit"), limitWait: { resetsAt, hasStoppedTurn: true } });
  }
  await rig.logged(/usage limit.*sent/);
  rig.restart();
  assert.deepEqual(rig.attention.items.map(({ kind }) => kind), ["limit"]);
  await rig.flush();
  assert.deepEqual(rig.service.titles(), ["Claude has reached its usage limit", "last needs you"]);
});
