// A failed check, in words for the agent.

import type { CheckReport } from "../../protocol/check_report.ts";
import { fenced } from "../worktrees/hand_back.ts";
import { endOf } from "./verdicts.ts";

/** Test runners sum up at the end. The agent can run the script itself for the rest. */
const MAX_OUTPUT_CHARS = 6000;

export function describeFailure(script: string, { error, output }: CheckReport): string {
  return [
    `${error}. It runs this script at the top of the worktree, with CI=1:`,
    fenced(script),
    ...output ? ["The end of its output:", fenced(endOf(output, MAX_OUTPUT_CHARS))] : ["It printed nothing."],
    "Find the cause and fix it. Do not skip or weaken a test to make it pass.",
  ].join("\n\n");
}
