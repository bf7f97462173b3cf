import assert from "node:assert/strict";
import { chmodSync, lstatSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { discard } from "../../../core/worktrees/checkpoints/discard.ts";
import { rewind } from "../../../core/worktrees/checkpoints/rewind.ts";
import { rename } from "../../../core/worktrees/rename.ts";
import { type Checkout, TestProject } from "../../support/project.ts";
import { stateOf, TestAgents } from "../../support/turns.ts";

async function openTask(...options: Parameters<typeof TestProject.open>) {
  const project = await TestProject.open(...options);
  const agents = new TestAgents(project);
  const task = await project.create("task");
  return {
    ...{ project, agents, task, agent: agents.add(task) },
    rewindTo: ({ id }: { id: string }) => rewind(project.services, task.id, id),
    undo: ({ undoId }: { undoId: string }) => project.services.undos.undo(task.id, undoId),
    [Symbol.asyncDispose]: () => (agents[Symbol.dispose](), project[Symbol.asyncDispose]()),
  };
}

const EDIT = fc.record({
  kind: fc.constantFrom("write", "write", "delete", "link", "chmod", "stage", "intend", "commit"),
  path: fc.constantFrom("a", "a/b", "a/b/c", "tracked.txt", 'é "\n*.txt'),
  text: fc.constantFrom("", "one\n", "one\r\n", "two\r\nthree\n", "\0\xff"),
});

/** Whatever is in the way goes, so files become folders and folders files. */
function edit(task: Checkout, { kind, path, text }: typeof EDIT extends fc.Arbitrary<infer T> ? T : never): void {
  const file = join(task.path, path);
  if (kind === "commit") return void task.commit("Work");
  for (const place of ["a", "a/b"].filter((it) => path.startsWith(`${it}/`)).map((it) => join(task.path, it))) {
    if (lstatSync(place, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(place);
  }
  rmSync(file, { recursive: true, force: true });
  if (kind === "delete") return;
  task.write({ [path]: text });
  if (kind === "link") rmSync(file), symlinkSync("nowhere", file);
  if (kind === "chmod") chmodSync(file, 0o755);
  if (kind === "stage" || kind === "intend") task.git("add", ...kind === "intend" ? ["-N"] : [], `:(literal)${path}`);
}

Deno.test("any sequence of edits, rewinds and undos restores HEAD, the index and the files exactly", async () => {
  await using scene = await openTask({ "tracked.txt": "base\n", ".gitignore": ".env\n" });
  const { task, agent, rewindTo, undo } = scene;
  task.write({ ".env": "ignored" });
  const step = fc.record({
    kind: fc.constantFrom("turn", "turn", "edit", "rewind", "undo"),
    edits: fc.array(EDIT, { minLength: 1, maxLength: 4 }),
    pick: fc.nat(),
  });
  const turns: { id: string; before: ReturnType<typeof stateOf> }[] = [];
  const undos: { undoId: string; before: ReturnType<typeof stateOf> }[] = [];
  const seed = Number(Deno.env.get("SEED") ?? 2);

  for (const [at, { kind, edits, pick }] of (await fc.sample(step, { seed, numRuns: 40 })).entries()) {
    const before = stateOf(task);
    const work = () => edits.forEach((it) => edit(task, it));
    const back = kind === "rewind" ? turns[pick % turns.length] : undos[pick % undos.length];
    if (kind === "edit") work();
    else if (kind === "turn" || !back) turns.push({ ...await agent.turn(`turn ${at}`, work), before });
    else {
      const { undoId } = await ("id" in back ? rewindTo(back) : undo(back));
      assert.deepEqual(stateOf(task), back.before, `step ${at} of seed ${seed}`);
      if (!undos.some((it) => it.undoId === undoId)) undos.push({ undoId, before });
    }
  }
  assert(undos.length >= 8);
});

Deno.test("a turn counts as rewound while its changes are out of the worktree", async () => {
  await using rig = await openTask();
  const { agent, rewindTo, undo } = rig;
  const write = (name: string) => agent.turn(name, (task) => task.write({ [name]: "text\n" }));
  const assertRewound = async (...expected: string[]) => {
    const turns = (await agent.turns()).toReversed();
    assert.deepEqual(turns.filter((it) => it.isRewound).map((it) => it.prompt), expected);
    assert.deepEqual(turns.filter((it) => !rig.task.has(it.prompt)).map((it) => it.prompt), expected);
  };
  const [, second, third] = [await write("one"), await write("two"), await write("three")];
  const rewound = await rewindTo(second);
  await write("four");
  await assertRewound("two", "three");
  const undone = await undo(rewound);
  await assertRewound("four");
  await undo(undone);
  await assertRewound("two", "three");
  await rewindTo(third);
  await assertRewound("three", "four");
});

Deno.test("a rewind restores bytes that git converts, and its undo outlives a restart and git gc", async () => {
  await using scene = await openTask({ ".gitattributes": "*.txt text\n*.nb filter=strip\n", "clean.nb": "code\n" });
  const { project, agents, task, agent, rewindTo, undo } = scene;
  task.git("config", "filter.strip.clean", "sed /output/d");
  const before = stateOf(task.write({ "dos.txt": "a\r\nb\n", "new.nb": "code\noutput\n" }));
  const turn = await agent.turn(
    "work",
    () => task.commit("Work", { "dos.txt": "a\nb\n", "clean.nb": "new\noutput\n" }),
  );
  const after = stateOf(task);

  const rewound = await rewindTo(turn);
  assert.deepEqual(stateOf(task), before);
  assert.equal((await rewindTo(turn)).undoId, rewound.undoId, "a repeated request");
  await agents.restartDaemon(() => {
    task.git("reflog", "expire", "--expire=now", "--all");
    task.git("gc", "--quiet", "--prune=now");
  });
  await undo(rewound);
  assert.deepEqual(stateOf(task), after);
  assert.deepEqual(project.services.undos.list(task.id).map(({ summary, state }) => [summary, state]), [
    ["Undid: Rewound to before “work”", "done"],
    ["Rewound to before “work”", "undone"],
  ]);

  await agent.turn("next", () => {});
  await agent.turn("and next", () => {});
  assert.deepEqual(agent.notes.map((note) => note?.includes("Rewound to before “work”")), [undefined, true, undefined]);
});

Deno.test("ignored files stay, though the turn changed what is ignored or put one in a file's place", async () => {
  await using scene = await openTask({ ".gitignore": ".env\n", "out": "a file\n" });
  const { task, agent, rewindTo } = scene;
  task.write({ ".env": "secret", "notes.txt": "old" });
  const turn = await agent.turn("work", () => {
    task.write({ ".gitignore": "notes.txt\n*.o\n", "notes.txt": "new", "out": null }).write({ "out/a.o": "built" });
  });
  assert.deepEqual((await rewindTo(turn)).skipped, [
    { path: ".env", reason: "ignored" },
    { path: "notes.txt", reason: "ignored" },
    { path: "out", reason: "in_the_way" },
  ]);
  const kept = [".env", "notes.txt", "out/a.o", ".gitignore"].map((it) => task.read(it));
  assert.deepEqual(kept, ["secret", "new", "built", ".env\n"]);
});

Deno.test("where commits were pushed or landed, only the files go back; a switch of branch goes back too", async () => {
  await using scene = await openTask();
  const { project, task, agent, rewindTo, undo } = scene;
  const start = stateOf(task);
  const switched = await agent.turn("switch", () => (task.git("switch", "-qc", "other"), task.commit("A", { a: "a" })));
  await rewindTo(switched);
  assert.deepEqual(stateOf(task), start);
  assert.equal(task.git("log", "-1", "--format=%s", "other"), "A");

  project.main.publish();
  for (const publish of [() => project.land(task), () => task.git("push", "--quiet", "origin", "task")]) {
    const { files } = stateOf(task);
    const turn = await agent.turn("work", () => task.commit("Work", { [crypto.randomUUID()]: "new" }));
    await publish();
    const after = stateOf(task);
    const rewound = await rewindTo(turn);
    assert.equal(rewound.filesOnly, "published");
    assert.deepEqual(stateOf(task), { ...after, files });
    await undo(rewound);
    assert.deepEqual(stateOf(task), after);
  }
});

Deno.test("nothing goes back while an agent works or a merge is in progress, and such a turn is recorded", async () => {
  await using scene = await openTask({ "a.txt": "base\n" });
  const { project, task, agent, rewindTo, undo } = scene;
  project.main.commit("Theirs", { "a.txt": "theirs\n" });
  const first = await agent.turn("ours", () => task.commit("Ours", { "a.txt": "ours\n" }));
  const steps = [
    () => rewindTo(first),
    () => discard(project.services, task.id, { path: "a.txt" }),
    () => undo({ undoId: "any" }),
  ];
  const merging = await agent.turn("merge", async () => {
    for (const step of steps) await assert.rejects(step, { code: "session_busy" });
    assert.throws(() => task.git("merge", "main"), /CONFLICT/);
  });
  assert.partialDeepStrictEqual(merging, { files: 1, added: 4 });
  const conflicted = stateOf(task);
  for (const step of steps) await assert.rejects(step, { code: "operation_in_progress" });
  assert.deepEqual(stateOf(task), conflicted);

  const resolving = await agent.turn("resolve", () => task.commit("Merge", { "a.txt": "both\n" }));
  assert.equal((await rewindTo(resolving)).filesOnly, "operation");
  assert.deepEqual(stateOf(task).files, conflicted.files);
});

Deno.test("a discard takes back a file, a rename or one hunk, and its undo keeps other work", async () => {
  const lines = Array.from({ length: 20 }, (_, index) => `line ${index + 1}`).join("\r\n");
  await using scene = await openTask({ "a.txt": lines, "old.txt": "moved\n" });
  const { project, task, undo } = scene;
  const drop = (request: Parameters<typeof discard>[2]) => discard(project.services, task.id, request);
  const edited = lines.replace("line 2\r", "two\r\nmore\r");
  task.commit("Work", { "a.txt": edited.replace("line 20", "end\n"), "old.txt": null, "new.txt": "moved\n" });
  task.write({ "notes.txt": "stray" });
  const { version } = (await project.services.worktrees.inspect(task.id)).reading.files[0]!;

  const hunk = { version, side: "old", line: 20 } as const;
  await drop({ path: "a.txt", hunk });
  assert.equal(task.read("a.txt"), edited);
  await assert.rejects(drop({ path: "a.txt", hunk }), { code: "changed_since_review" });
  const stray = await drop({ path: "notes.txt" });
  await drop({ path: "new.txt" });
  await drop({ path: "a.txt" });
  assert.deepEqual(await project.reviewed(task), []);
  for (const path of ["a.txt", "../shop/a.txt", ".git"]) await assert.rejects(drop({ path }), { kind: "not_found" });

  task.commit("Later", { "later.txt": "later" });
  await undo(stray);
  assert.deepEqual(await project.reviewed(task), ["later.txt", "notes.txt"]);
});

Deno.test("a rewind that fails halfway can be undone, and the next daemon finishes one that was killed", async () => {
  await using scene = await openTask();
  const { project, agents, task, agent, rewindTo, undo } = scene;
  const before = stateOf(task);
  const turn = await agent.turn("work", () => task.commit("Work", { "a.txt": "a" }));
  const after = stateOf(task);
  const latest = () => project.services.checkpoints.undosOf(task.id).at(-1)!;
  /** The files have gone back, and the index and HEAD have not. */
  const stopHalfway = async () => {
    const lock = task.git("rev-parse", "--path-format=absolute", "--git-path", "index.lock");
    Deno.writeTextFileSync(lock, "");
    await assert.rejects(rewindTo(turn), { code: "cut_short" });
    rmSync(lock);
    assert.deepEqual(stateOf(task), { ...after, files: before.files });
    await project.services.checkpoints.saveUndo(task.id, { ...latest(), state: "writing" });
  };

  await stopHalfway();
  await agents.restartDaemon(() => task.write({ "since.txt": "the user's" }));
  assert.equal(latest().state, "cut_short");
  assert(task.has("since.txt"));
  await undo({ undoId: latest().id });
  assert.deepEqual(stateOf(task), after);

  await stopHalfway();
  await agents.restartDaemon();
  assert.equal(latest().state, "done");
  assert.deepEqual(stateOf(task), before);
});

Deno.test("while git can write no byte, a turn goes on, and a rewind or a discard changes nothing", async () => {
  const isFull = (home: string) => join(home, "full");
  await using scene = await openTask(undefined, ({ home, env }) => {
    const script = `#!/bin/sh\ntrap '' XFSZ; test -e ${
      isFull(home)
    } && ulimit -f 0\nPATH='${env.PATH}' exec git "$@"\n`;
    Deno.writeTextFileSync(join(home, "git"), script, { mode: 0o755 });
    env.PATH = `${home}:${env.PATH}`;
  });
  const { project, task, agent, rewindTo } = scene;
  const before = stateOf(task);
  const first = await agent.turn("first", () => task.write({ "a.txt": "a" }));
  Deno.writeTextFileSync(isFull(project.home), "");
  assert.deepEqual((await agent.turn("second", () => task.write({ "b.txt": "b" }))).caveats, ["unknown"]);
  const after = stateOf(task);
  await assert.rejects(rewindTo(first), /too large/i);
  await assert.rejects(discard(project.services, task.id, { path: "b.txt" }), /too large/i);
  assert.deepEqual(stateOf(task), after);

  rmSync(isFull(project.home));
  await rewindTo(first);
  assert.deepEqual(stateOf(task), before);
});

Deno.test("a rewind and its undo move a branch that has been renamed since", async () => {
  await using scene = await openTask();
  const { project, task, agent } = scene;
  const start = task.head;
  const turn = await agent.turn("Work", () => task.commit("Work", { "a.txt": "a" }));
  const end = task.head;
  await rename(project.services, task.id, { name: "second" });
  const rewound = await scene.rewindTo(turn);
  assert.deepEqual([rewound.filesOnly, task.git("rev-parse", "second")], [null, start]);
  await rename(project.services, task.id, { name: "third" });
  await scene.undo(rewound);
  assert.deepEqual([task.git("branch", "--show-current"), task.head], ["third", end]);
});
