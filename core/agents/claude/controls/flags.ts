// The model and the effort on Claude Code's command line, where they hold for one session and save nothing.

import type { Controls } from "../../../../protocol/controls.ts";
import { Refusal } from "../../../platform/refusal.ts";

export const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

/** Claude Code starts with any text for either. A model that it does not list is allowed, since a gateway may have it. */
export function checkModelAndEffort({ model, effort }: Controls): void {
  if (model && !/^\w[\w.:@/[\]-]{0,255}$/.test(model)) {
    throw new Refusal("invalid", `Cannot use model "${model.slice(0, 100)}": it is not the name of one`);
  }
  if (effort && !EFFORTS.includes(effort)) {
    throw new Refusal(
      "invalid",
      `Cannot use effort "${effort.slice(0, 100)}": Claude Code takes ${EFFORTS.join(", ")}`,
    );
  }
}

export function modelAndEffortFlags({ model, effort }: Controls): { args: string[]; env: Record<string, string> } {
  return {
    args: [...model ? ["--model", model] : [], ...effort ? ["--effort", effort] : []],
    // The variable would beat the flag.
    env: effort ? { CLAUDE_CODE_EFFORT_LEVEL: "" } : {},
  };
}
