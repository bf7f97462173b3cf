// A repository's check script, run on the files of one worktree.

export type CheckState = "queued" | "running" | "passed" | "failed" | "stale";
