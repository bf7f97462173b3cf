// In New task: the issue or pull request to start from, and what it turns out to be.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TaskSource } from "../../../protocol/pull_requests.ts";
import { makeVisible } from "../../../protocol/visible.ts";
import { useApi } from "../../client/live.ts";
import { Field, TextInput, VERBATIM } from "../../ui/field.tsx";

/** GitHub is asked only once the typing has paused. */
const PAUSE_MS = 500;

export function SourceField(
  { repoId, value, onInput }: { repoId: string; value: string; onInput(value: string): void },
): VNode {
  const api = useApi();
  const [hint, setHint] = useState<string>();
  useEffect(() => {
    if (value.trim() === "") return setHint(undefined);
    setHint("Asking GitHub…");
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const said = await api.pullRequests.taskSource(repoId, value).then(describe, ({ message }: Error) => message);
      if (isCurrent) setHint(said);
    }, PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [repoId, value]);

  return (
    <Field label="Issue or pull request" hint={hint}>
      <TextInput
        {...VERBATIM}
        placeholder="Optional: its number or link"
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </Field>
  );
}

function describe({ kind, number, title, author, fork }: TaskSource): string {
  const what = `${kind === "issue" ? "Issue" : "Pull request"} #${number} by ${author}: “${makeVisible(title)}”.`;
  return `${what} ${fork ? "It comes from a fork, so nothing runs until you confirm." : "The agent gets its text."}`;
}
