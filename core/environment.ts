// The environment that the daemon hands on to what it starts.

/** Left by whatever launched the daemon. Each would mislead npm, Claude Code, git or a script in a session. */
const LAUNCHER_LEFTOVERS =
  /^(npm_.*|INIT_CWD|DENO_NODE_SHIM_ACTIVE|CLAUDECODE|CLAUDE_CODE_CHILD_SESSION|ARBORETUM_(REPO|WORKTREE|FOLDER|BRANCH|PORT)|TMUX.*|TERM_PROGRAM.*|GIT_(DIR|WORK_TREE|INDEX_FILE))$/;

export function childEnvironment(inherited: Record<string, string>): Record<string, string> {
  const kept = Object.entries(inherited).filter(([name]) => !LAUNCHER_LEFTOVERS.test(name));
  const env: Record<string, string> = { ...Object.fromEntries(kept), TERM: "xterm-256color" };
  // Where there is no Node, Deno puts itself first on PATH under that name, and would hide one installed later.
  if (inherited.DENO_NODE_SHIM_ACTIVE && env.PATH) env.PATH = env.PATH.replace(/[^:]*\/node_compat_bin:/, "");
  return env;
}
