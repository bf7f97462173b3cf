// Joining the landing queue, and leaving it.

import { squashMessage } from "../../protocol/changes.ts";
import { hasEnded, isInLine, type NewLandings, type QueuedLanding } from "../../protocol/landings.ts";
import { branchName } from "../../protocol/standing.ts";
import { hasLandableWork } from "../../protocol/to_review.ts";
import { subjects } from "../git/commits.ts";
import { newId } from "../platform/ids.ts";
import { Refusal } from "../platform/refusal.ts";
import { landedTips } from "../repos/standing.ts";
import { refuseIfIncoming, targetOf } from "../worktrees/landing.ts";
import { refuse } from "../worktrees/refuse.ts";
import { refuseIfChanged, versionOf } from "../worktrees/review/changed_files.ts";
import { refuseIfUntrusted } from "../worktrees/untrusted.ts";
import { type Inspection, labelOf } from "../worktrees/worktrees.ts";
import { type LandingServices, markTurnsRead } from "./dependencies.ts";
import { type LandingRecord, publicPart } from "./records.ts";

const MAX_SUBJECT_CHARS = 72;

type Request = NewLandings & Pick<LandingRecord, "removesWorktree">;

/** All of them join, or none does. One that is in line already keeps its place. */
export async function joinQueue(services: LandingServices, repoId: string, request: Request): Promise<QueuedLanding[]> {
  const { landings, worktrees, repos, review, checks } = services;
  const ids = [...new Set(request.worktreeIds)];
  repos.tracker(repoId);
  for (const worktree of [...ids, ...request.after ? [request.after] : []].map((id) => worktrees.get(id))) {
    if (worktree.repoId === repoId) continue;
    throw new Refusal("invalid", `Cannot land with ${labelOf(worktree)}: it belongs to another repository`);
  }
  refuseIfCircular(services, ids, request.after);
  const inspections = await Promise.all(ids.map((id) => worktrees.inspect(id)));
  const drafts = await Promise.all(inspections.map((inspection) => draft(services, inspection, request)));
  // What changes from here on is shown as new.
  for (const inspection of inspections) await review.keepAsReviewed(inspection);

  // With no pause between them, so that the queue finds them all, and a second request finds these.
  const saving = drafts.map((wanted) => {
    const earlier = landings.latestOf(wanted.worktreeId);
    if (earlier && isInLine(earlier)) {
      const isSame = [earlier.seenVersion, earlier.version].includes(wanted.seenVersion);
      const { seenVersion, version } = isSame ? earlier : wanted;
      return landings.amend(earlier.id, { seenVersion, version, after: wanted.after });
    }
    const joinedAt = Math.max(Date.now(), (landings.list().at(-1)?.joinedAt ?? 0) + 1);
    const id = earlier && !hasEnded(earlier) ? earlier.id : newId();
    return Promise.all([
      earlier?.needsUser && earlier.id !== id && landings.amend(earlier.id, { needsUser: false, isNews: false }),
      landings.save({ ...wanted, id, joinedAt, changedAt: joinedAt }),
    ]);
  });
  await Promise.all(saving);
  for (const id of ids) {
    markTurnsRead(services, id);
    checks.dismiss(id);
  }
  return ids.map((id) => publicPart(landings.latestOf(id)!));
}

/** The base stays as it is. A merge of the base that the worktree has taken in stays too. */
export async function cancelLanding(services: LandingServices, repoId: string, id: string): Promise<QueuedLanding> {
  const { landings, checks } = services;
  const record = landings.get(id, repoId);
  if (record.state === "landed" || (record.move && isInLine(record))) {
    refuse(`cancel the landing of "${record.name}"`, `it is on "${record.target}" already. Undo it instead`, "landed");
  }
  await (hasEnded(record) ? landings.amend(id, { needsUser: false }) : landings.mark(id, { state: "cancelled" }));
  const isOurs = record.state === "checking" && checks.runner.find(record.worktreeId)?.isForLanding;
  if (isOurs) await checks.runner.stop(record.worktreeId);
  return publicPart(landings.get(id));
}

/** Takes it out of Needs you. One that is still open stays where it is. */
export async function dismissLanding(services: LandingServices, repoId: string, id: string): Promise<void> {
  const { worktreeId } = services.landings.get(id, repoId);
  markTurnsRead(services, worktreeId);
  await services.landings.amend(id, { needsUser: false, isNews: false });
}

async function draft(
  services: LandingServices,
  inspection: Inspection,
  request: Request,
): Promise<Omit<LandingRecord, "id" | "joinedAt" | "changedAt">> {
  const { git, tracker, worktree, reading } = inspection;
  const { id: worktreeId, repoId } = worktree;
  const action = `land ${labelOf(worktree)}`;
  refuseIfUntrusted("land", worktree);
  const target = targetOf(inspection, action);
  if (!hasLandableWork(worktree)) refuse(action, worktree.landed ? "it has landed already" : "it has no work to land");
  const latest = services.landings.latestOf(worktreeId);
  const earlier = latest && !hasEnded(latest) ? latest : undefined;

  const version = versionOf(reading);
  const seenVersion = request.versions ? request.versions[worktreeId] : version;
  if (seenVersion === undefined) throw new Refusal("invalid", `Cannot ${action}: "versions" lacks its id`);
  const isRepeat = earlier && isInLine(earlier) && earlier.seenVersion === seenVersion;
  if (!isRepeat) refuseIfChanged(action, reading, seenVersion);
  const withoutIncoming = request.withoutIncoming ?? earlier?.withoutIncoming;
  if (!withoutIncoming) refuseIfIncoming(inspection, action);

  const method = request.method ?? earlier?.method ?? "squash";
  const subject = subjectFor(services, inspection);
  const commits = [
    ...await subjects(git, reading.head, landedTips(reading)),
    ...worktree.changedFiles ? [subject] : [],
  ];
  const usual = method === earlier?.method ? earlier.message : method === "squash" ? squashMessage(commits) : undefined;
  const message = request.messages?.[worktreeId]?.trim() || usual;
  return {
    ...{ repoId, worktreeId, name: branchName(worktree), target, method, message, withoutIncoming },
    ...{ state: "waiting", reason: null, cause: null, commit: null, needsUser: false },
    ...{ seenVersion, version, restOn: earlier?.restOn ?? reading.own.restOn, after: request.after },
    subject: method === "squash" && commits.length === 1 && message ? message : subject,
    mayFix: request.fix ?? earlier?.mayFix ?? true,
    removesWorktree: request.removesWorktree ??
      (earlier?.removesWorktree || tracker.record.settings.removeAfterLanding),
  };
}

/** The conversation's title, or else the start of its first prompt. */
function subjectFor({ sessions, checkpoints }: LandingServices, { worktree }: Inspection): string {
  const title = sessions.list().findLast((it) => it.worktreeId === worktree.id && it.title)?.title;
  const [first] = checkpoints.turnsOf(worktree.id).filter(({ files }) => files > 0)
    .sort((a, b) => a.startedAt - b.startedAt);
  const line = [...(title ?? first?.prompt ?? "").trim().split("\n", 1)[0]!];
  const subject = line.length > MAX_SUBJECT_CHARS ? [...line.slice(0, MAX_SUBJECT_CHARS - 1), "…"] : line;
  return subject.join("") || `Work on ${branchName(worktree)}`;
}

function refuseIfCircular({ landings, worktrees }: LandingServices, ids: string[], after: string | undefined): void {
  for (let id = after; id !== undefined;) {
    if (ids.includes(id)) {
      refuse(`land ${labelOf(worktrees.get(id))} after ${labelOf(worktrees.get(after!))}`, "it would wait for itself");
    }
    const record = landings.latestOf(id);
    id = record && isInLine(record) ? record.after : undefined;
  }
}
