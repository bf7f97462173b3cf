// A worktree's pull request.

export interface PullRequest {
  number: number;
  url: string;
}
