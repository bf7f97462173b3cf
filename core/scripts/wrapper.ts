// The shell program that stands between a shim and a script.

/**
 * The script prints to the terminal, so it keeps its colours. It runs in a background process group of its own, for two
 * reasons: a password prompt on `/dev/tty` fails at once, and nothing that it leaves running is hung up on.
 *
 * A server that it leaves running still prints to that terminal, and most die when they cannot. So the wrapper, and with
 * it the shim, stays until the server has gone, and the script's exit status goes to a file. Descriptor 9 keeps `cat`
 * waiting for a server that has left the group.
 *
 * Linux may share the processor between sessions first and apply `nice` only within each, so the session gets it too.
 */
const WRAPPER = `
stop() {
  trap '' HUP TERM
  if [ ! -e "$status_file" ]; then
    group=$(jobs -p)
    kill -TERM -- "-$group"
    for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 -- "-$group" && sleep 0.2; done
    kill -KILL -- "-$group"
  fi
  exit 1
}
status_file=$2
exec 8>&2 2>/dev/null
trap stop HUP TERM
stty -echo
[ "$3" = 0 ] || echo "$3" >/proc/self/autogroup
set -m -o pipefail
{
  trap '' TTIN TTOU
  nice -n "$3" bash -ec "$1" "$0" 9>&1 </dev/null >&8 2>&8 8>&-
  status=$?
  echo $status >"$status_file"
  exit $status
} | cat &
set +m
group=$(jobs -p)
wait $!
status=$?
while kill -0 -- "-$group"; do sleep 2 & wait $!; done
exit $status
`;

/** A pager would wait for a key. */
export const SCRIPT_ENVIRONMENT: Record<string, string> = { PAGER: "cat", GIT_PAGER: "cat" };

export function wrapScript(name: string, script: string, statusFile: string, niceness = 0): string[] {
  return ["bash", "-c", WRAPPER, name, script, statusFile, String(niceness)];
}

/** Undefined until the script has ended. */
export async function readExitStatus(statusFile: string): Promise<number | undefined> {
  const text = await Deno.readTextFile(statusFile).catch(() => "");
  return text.endsWith("\n") ? Number(text) : undefined;
}
