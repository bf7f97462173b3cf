// `<data-dir>/hook`: the command that Claude Code runs. Running sessions have its path baked in.

import { join } from "node:path";
import { API_PREFIX } from "../../../../protocol/rest.ts";
import { CONTROL_SOCKET } from "../../../context.ts";
import { writeFileAtomic } from "../../../platform/atomic_write.ts";
import { selfCommand, shellWords } from "../../../self.ts";

/** curl starts in a fraction of the time. The binary is meant to need nothing else, and always runs itself. */
const USES_CURL = Deno.build.standalone ? "false" : "command -v curl >/dev/null";

/** The socket is reached by a relative name, since its whole path may be longer than a socket's can be. */
const SCRIPT = `#!/bin/sh
# Written by Arboretum at each start. Hands a Claude Code hook event to the daemon, and prints its reply.
# With no daemon it prints nothing, which leaves the matter to the terminal.
post() {
  curl -q --silent --fail --noproxy '*' --unix-socket ${CONTROL_SOCKET} \\
    --header 'Content-Type: application/json' --header 'Expect:' --data-binary @- \\
    "http://localhost${API_PREFIX}/hook?session=$1"
}
program() {
  ${shellWords(selfCommand(["hook"]))} "$@"
}
cd "\${0%/*}" && if ! ${USES_CURL}; then
  program "$1"
elif [ -n "$1" ]; then
  post "$1"
else
  # A session that was started by hand can be answered only through its hook, so that waits for the next daemon.
  event=$(cat)
  printf %s "$event" | post || case $event in
    *'"PermissionRequest"'*) printf %s "$event" | program "" --resent ;;
  esac
fi 2>/dev/null
exit 0
`;

/** In one step, so that a hook that starts meanwhile never runs half a script. */
export async function writeHookScript(dataDir: string): Promise<void> {
  await writeFileAtomic(join(dataDir, "hook"), SCRIPT, { mode: 0o700 });
}

/** A shell command. A session that Arboretum starts names itself; the hook in the user's settings cannot. */
export function hookCommand(dataDir: string, sessionId?: string): string {
  const script = shellWords([join(dataDir, "hook")]);
  return sessionId ? `${script} ${sessionId}` : script;
}
