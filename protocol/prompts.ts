// What helps to write a prompt: saved prompts, and the names of files.

export interface SavedPrompt {
  id: string;
  text: string;
}

/** Where a prompt will run: in a session, or in a task that has yet to start. */
export interface PromptPlace {
  sessionId?: string;
  repoId?: string;
  /** As in `NewTask`. */
  base?: string;
  folder?: string;
}

export interface FileMatch {
  /** From the directory in which the agent works. */
  path: string;
  /** How a prompt names it. */
  mention: string;
}
