// The prompt that hands a failed setup to the agent.

const MAX_OUTPUT_CHARS = 4000;

export interface SetupFailure {
  error: string;
  /** Blank if there is none, or it has not been approved. */
  script: string;
  output: string;
  /** The task's prompt, if the agent still has that to do. */
  task?: string;
}

export function promptAbout({ error, script, output, task }: SetupFailure): string {
  const end = output.slice(-MAX_OUTPUT_CHARS).toWellFormed().trimEnd();
  return [
    `This worktree's setup did not succeed: ${error}.`,
    script && `The setup script, which runs with bash at the top of the worktree:\n${fenced(script)}`,
    end && `The end of its output:\n${fenced(end)}`,
    "Find the cause and finish the setup. If the script itself is wrong, tell me how to change it.",
    task && `Then go on with the task:\n\n${task}`,
  ].filter(Boolean).join("\n\n");
}

function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...text.match(/`+/g)?.map(({ length }) => length) ?? []) + 1);
  return `${fence}\n${text}\n${fence}`;
}
