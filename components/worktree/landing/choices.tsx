// How tasks land. The choices are remembered on this device, for each repository.

import type { VNode } from "preact";
import type { LandMethod } from "../../../protocol/changes.ts";
import type { Repo } from "../../../protocol/worktrees.ts";
import { Choice } from "../../ui/field.tsx";
import { useStored } from "../../ui/use_stored.ts";

const METHODS: [LandMethod, name: string, effect: string][] = [
  ["squash", "Squash", "as one commit"],
  ["merge", "Merge", "with a merge commit"],
  ["fast-forward", "Fast-forward", "the commits as they are"],
];

export interface LandingChoices {
  method: LandMethod;
  fix: boolean;
  setMethod(method: LandMethod): void;
  setFix(fix: boolean): void;
}

export function useLandingChoices(repoId: string): LandingChoices {
  const [method, setMethod] = useStored<LandMethod>(`land.${repoId}`, "squash");
  const [fix, setFix] = useStored(`land.fix.${repoId}`, true);
  return { method, fix, setMethod, setFix };
}

export function MethodChoice({ method, setMethod, name }: LandingChoices & { name: string }): VNode {
  return (
    <div role="radiogroup" aria-label="Method">
      {METHODS.map(([value, label, effect]) => (
        <Choice
          key={value}
          type="radio"
          name={name}
          autofocus={value === method}
          checked={value === method}
          onChange={() => setMethod(value)}
        >
          {label} <span class="text-muted">{effect}</span>
        </Choice>
      ))}
    </div>
  );
}

export function FixChoice({ fix, setFix, repo }: LandingChoices & { repo?: Repo }): VNode {
  return (
    <div>
      <Choice checked={fix} onChange={() => setFix(!fix)}>
        Send a conflict {repo?.hasCheck && "or a failed check "}back to the agent
      </Choice>
      {!repo?.hasCheck && (
        <p class="text-xs text-muted">
          Nothing is checked, since {repo?.name} has no{" "}
          <a href={`/repos/${repo?.id}`} class="underline">check script</a>.
        </p>
      )}
    </div>
  );
}
