// Settings that a repository's own files suggest.

import type { RepoSettings } from "./worktrees.ts";

export type ProposedSettings = Partial<
  Pick<RepoSettings, "setup" | "check" | "run" | "copyFiles" | "agentBesideSetup" | "setupCanRerun">
>;

/** The result of `GET /repos/:id/proposal`. */
export interface Proposal {
  /** Only those that are set neither on the repository's page nor in its own files. */
  settings: ProposedSettings;
  /** What the user should know first, such as a manifest that could not be read. */
  notes: string[];
}
