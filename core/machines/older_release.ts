// A machine that runs version 0.1.0 as it was first released. Its answers are filled in to the shapes of today.

import { createHash } from "node:crypto";
import * as v from "valibot";
import type { Changes } from "../../protocol/changes.ts";
import type { QueuedLanding } from "../../protocol/landings.ts";
import { ApiError } from "../../protocol/rest.ts";
import { branchName } from "../../protocol/standing.ts";
import { Refusal } from "../platform/refusal.ts";
import { newId } from "../platform/ids.ts";
import { DEFAULT_SETTINGS } from "../repos/records.ts";
import type { MachineLink } from "./machine_link.ts";
import type { RemoteAnswer, RemoteCall } from "./remote_api.ts";

/** Of fifty conversations each. */
const MAX_HISTORY_PAGES = 20;

const Anything = v.looseObject({});
const OldChanges = v.looseObject({
  files: v.array(v.looseObject({ path: v.string(), version: v.string(), status: v.string() })),
});
const Landings = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    worktreeIds: v.array(v.pipe(v.string(), v.regex(/^\w+$/))),
    versions: v.optional(v.record(v.string(), v.string())),
    messages: v.optional(v.record(v.string(), v.string())),
    method: v.optional(v.picklist(["merge", "squash", "fast-forward"]), "squash"),
    after: v.optional(v.never()),
  }),
);

type Stand = (link: MachineLink, id: string, call: RemoteCall) => unknown;

/** By method and path, with the id as the path's one group. */
const STAND_INS: [RegExp, Stand][] = [
  [/^GET \/worktrees\/(\w+)\/changes$/, changesOf],
  [/^GET \/worktrees\/(\w+)\/summary$/, async (link, id) => {
    const changes = await changesOf(link, id);
    return { ...changes, files: changes.files.slice(0, 100), fileCount: changes.files.length, flags: [] };
  }],
  [/^GET \/(?:worktrees|history|repos)\/([\w-]+)\/(?:turns|undos|landings)$/, () => ({ items: [] })],
  [/^GET \/worktrees\/(\w+)\/teardown$/, () => ({ running: false, output: "", styledOutput: "" })],
  [/^GET \/worktrees\/(\w+)\/setup$/, async (link, _, call) => {
    const report = await ask(link, call, v.looseObject({ output: v.string() }));
    return { ...report, styledOutput: report.output };
  }],
  [/^GET \/repos\/(\w+)\/settings$/, async (link, _, call) => {
    const config = await ask(link, call, v.looseObject({ settings: Anything }));
    return { ...config, settings: { ...DEFAULT_SETTINGS, ...config.settings } };
  }],
  [/^GET \/attention()$/, ({ mirror }) => ({ items: mirror.attention })],
  [/^GET \/history\/([\w-]+)$/, conversationOf],
  [/^POST \/repos\/(\w+)\/landings$/, landAtOnce],
];

/** What it would take without a word, and then not do. */
const IGNORED_FIELDS = /^(after|when|from|folder|model|effort|agent|images|files|check|run|auto\w+|\w+AfterLanding)$/;

export async function callOlderRelease(link: MachineLink, call: RemoteCall): Promise<RemoteAnswer> {
  const route = `${call.method} ${call.path.split("?")[0]}`;
  const [pattern, standIn] = STAND_INS.find(([pattern]) => pattern.test(route)) ?? [];
  if (pattern && standIn) return await answerWith(() => standIn(link, pattern.exec(route)![1]!, call));
  if (/^(POST \/(tasks|sessions)|PATCH \/repos\/\w+)$/.test(route)) {
    const fields = Object.entries(v.safeParse(v.pipe(v.string(), v.parseJson()), textOf(call)).output ?? {});
    const [ignored] = fields.find(([name, value]) => IGNORED_FIELDS.test(name) && value && value.length !== 0) ?? [];
    if (ignored) throw tooOld(link, `"${ignored}"`);
  }
  const answer = await link.requireOnline().api.call(call);
  const isUnknown = answer.status === 404 && "json" in answer &&
    JSON.stringify(answer.json).includes("Nothing at /api");
  if (isUnknown) throw tooOld(link, "this");
  return answer;
}

async function answerWith(work: () => unknown): Promise<RemoteAnswer> {
  try {
    return { status: 200, json: await work() };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { status: error.status, json: { error: { code: error.code, message: error.message } } };
  }
}

function tooOld({ settings: { name } }: MachineLink, what: string): Refusal {
  return new Refusal("not_found", `${name} runs an older Arboretum, which lacks ${what}. Upgrade it`, "older_release");
}

function ask<T>(link: MachineLink, call: RemoteCall, schema: v.GenericSchema<unknown, T>): Promise<T> {
  return link.requireOnline().api.json(call, schema);
}

function textOf({ body }: RemoteCall): string {
  return typeof body === "string" ? body : new TextDecoder().decode(body);
}

/** It has only one scope, which is all of the work. */
async function changesOf(link: MachineLink, id: string): Promise<Changes> {
  const changes = await ask(link, { method: "GET", path: `/worktrees/${id}/changes` }, OldChanges);
  const version = createHash("sha256").update(
    JSON.stringify(changes.files.map(({ path, version }) => [path, version])),
  );
  const files = changes.files.map((file) => ({
    ...{ oldKind: file.status === "added" ? null : "file", kind: file.status === "deleted" ? null : "file" },
    ...file,
  }));
  const lacking = { reviewedAt: null, reviewed: false, excluded: [], sentComments: [] };
  return { ...changes, ...lacking, files, version: version.digest("hex").slice(0, 32) } as unknown as Changes;
}

async function conversationOf(link: MachineLink, id: string): Promise<unknown> {
  const Page = v.object({
    items: v.array(v.looseObject({ claudeSessionId: v.string() })),
    next: v.optional(v.string()),
  });
  for (let [page, query] = [0, ""]; page < MAX_HISTORY_PAGES; page++) {
    const { items, next } = await ask(link, { method: "GET", path: `/history${query}` }, Page);
    const item = items.find(({ claudeSessionId }) => claudeSessionId === id);
    if (item) return item;
    if (!next) break;
    query = `?${new URLSearchParams({ cursor: next })}`;
  }
  throw new Refusal("not_found", `There is no conversation "${id}"`);
}

/** It has no queue and no check, so each is committed and landed at once, if it is as the user saw it. */
async function landAtOnce(link: MachineLink, repoId: string, call: RemoteCall): Promise<{ items: QueuedLanding[] }> {
  const request = v.safeParse(Landings, textOf(call));
  if (!request.success) throw tooOld(link, "the landing queue");
  const { worktreeIds, versions, messages, method } = request.output;
  const items: QueuedLanding[] = [];
  for (const worktreeId of worktreeIds) {
    const post = <T>(step: string, body: object, schema: v.GenericSchema<unknown, T>): Promise<T> =>
      ask(link, { method: "POST", path: `/worktrees/${worktreeId}/${step}`, body: JSON.stringify(body) }, schema);
    const name = branchName(link.mirror.worktrees.get(worktreeId) ?? { branch: worktreeId, path: "" });
    const seen = async (): Promise<Changes> => {
      const changes = await changesOf(link, worktreeId);
      if (!versions || versions[worktreeId] === changes.version) return changes;
      throw new Refusal(
        "conflict",
        `Cannot land "${name}": its work has changed since you saw it`,
        "changed_since_review",
      );
    };
    const message = messages?.[worktreeId];
    if ((await seen()).files.some(({ uncommitted }) => uncommitted)) {
      await post("commit", { message: message ?? `Work on ${name}` }, Anything);
      await seen();
    }
    const landed = await post("land", { method, message }, v.object({ target: v.string(), commit: v.string() }));
    items.push({
      ...{ id: newId(), repoId, worktreeId, name, method, ...landed, joinedAt: Date.now(), changedAt: Date.now() },
      ...{ state: "landed", reason: "Nothing was checked: that machine has no queue.", cause: null, needsUser: false },
    });
  }
  return { items };
}
