// A conflict or a failed check, in words for the user and for the agent that wrote the work.

import type { CheckReport } from "../../protocol/check_report.ts";
import { describeFailure } from "../checks/failure_prompt.ts";
import { subjects } from "../git/commits.ts";
import type { Tip } from "../repos/base.ts";
import { fenced } from "../worktrees/hand_back.ts";
import { isLockFile } from "../worktrees/lock_files.ts";
import { someOf } from "../worktrees/names.ts";
import type { Inspection } from "../worktrees/worktrees.ts";
import { Obstacle } from "./obstacles.ts";
import type { LandingRecord } from "./records.ts";

const MAX_NAMED_FILES = 50;
const MAX_LISTED_COMMITS = 20;
const MAX_SUBJECT_CHARS = 200;

/** An obstacle that an agent can be asked to remove. */
export class Fixable extends Obstacle {
  constructor(cause: "conflict" | "check", message: string, readonly prompt: string) {
    super(cause, message);
  }
}

export async function conflicted(
  inspection: Inspection,
  record: LandingRecord,
  base: Tip,
  files: string[],
): Promise<Fixable> {
  const lockFiles = files.filter(isLockFile);
  const prompt = [
    `This branch could not land on ${record.target}: it conflicts with it in ${someOf(files, MAX_NAMED_FILES)}.`,
    ...await landedMeanwhile(inspection, record),
    `Merge ${base.name} into this branch and resolve the conflicts. Keep the intent of both sides, check that the ` +
    "result works, and commit.",
    ...lockFiles.length > 0
      ? [
        `Do not merge ${someOf(lockFiles)} by hand. Take the version from ${base.name}, and regenerate it with the ` +
        "package manager once the manifest is resolved.",
      ]
      : [],
    leaveTheLanding(record),
  ];
  return new Fixable("conflict", `It conflicts with ${base.name} in ${someOf(files)}`, prompt.join("\n\n"));
}

export async function checkFailed(
  inspection: Inspection,
  record: LandingRecord,
  report: CheckReport,
): Promise<Fixable> {
  const meanwhile = await landedMeanwhile(inspection, record);
  const prompt = [
    `This branch could not land on ${record.target}.`,
    ...meanwhile,
    ...meanwhile.length > 0 ? ["They have been merged into this branch, and may be the cause."] : [],
    describeFailure(String(inspection.tracker.hook("check")), report),
    leaveTheLanding(record),
  ];
  const when = meanwhile.length > 0 ? ` after taking in ${record.target}` : "";
  return new Fixable("check", `${report.error}${when}`, prompt.join("\n\n"));
}

async function landedMeanwhile({ git, reading }: Inspection, { restOn, target }: LandingRecord): Promise<string[]> {
  const lists = await Promise.all(reading.base.tips.map((tip) => subjects(git, tip, restOn).catch(() => [])));
  const latest = [...new Set(lists.flat())].slice(-MAX_LISTED_COMMITS).map((it) => it.slice(0, MAX_SUBJECT_CHARS));
  return latest.length > 0 ? [`These commits have landed on ${target} meanwhile:\n${fenced(latest.join("\n"))}`] : [];
}

function leaveTheLanding({ target }: LandingRecord): string {
  return `Do not push, and do not change ${target}. The user reviews your fix and lands it.`;
}
