// The `PreToolUse` hook that makes Claude's edits and commands wait for as long as a file exists.

/** Every other tool waits, so one that a later version adds does too. A subagent's own calls meet the same hook. */
const HARMLESS_TOOLS = [
  ...["Read", "Glob", "Grep", "WebFetch", "WebSearch", "ToolSearch", "Agent", "Task"],
  ...["TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"],
  ...["AskUserQuestion", "EnterPlanMode", "ExitPlanMode"],
];

/** The longest time limit that a setup can have. */
const MAX_WAIT_SECONDS = 86_400;

/**
 * `file` is a shell word. The command never prints a decision, so permissions apply afterwards as they would have.
 * Claude runs the tool when a hook times out, so this one refuses the call, with status 2, before that can happen.
 */
export function gateCommand(file: string, maxWaitSeconds: number = MAX_WAIT_SECONDS): string {
  return [
    "cat >/dev/null",
    `[ -e ${file} ] || exit 0`,
    `end=$(($(date +%s) + ${maxWaitSeconds}))`,
    `while [ -e ${file} ]; do`,
    '  if [ "$(date +%s)" -ge "$end" ] || ! kill -0 "$PPID" 2>/dev/null; then',
    `    echo "This worktree's setup has not succeeded. Stop, and tell the user." >&2; exit 2`,
    "  fi",
    "  sleep 0.25",
    "done",
    "exit 0",
  ].join("\n");
}

/** The entries of Claude's `hooks` setting. */
export function gateHooks(file: string): Record<string, unknown> {
  const timeout = MAX_WAIT_SECONDS + 3600;
  const hook = { type: "command", command: gateCommand(file), timeout, statusMessage: "Waiting for setup" };
  return { PreToolUse: [{ matcher: `^(?!(${HARMLESS_TOOLS.join("|")})$).*`, hooks: [hook] }] };
}
