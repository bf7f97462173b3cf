// The switch for going on after a usage limit.

import type { VNode } from "preact";
import { useApi, useLive } from "../client/live.ts";
import { Choice } from "../ui/field.tsx";
import { Card, Section } from "../ui/layout.tsx";
import { toastError } from "../ui/toast.tsx";

function AutoContinue(): VNode {
  const api = useApi();
  const { usage } = useLive();
  function set(autoContinue: boolean): void {
    usage.value = { ...usage.value, autoContinue };
    api.usage.configure({ autoContinue }).catch((error: unknown) => {
      usage.value = { ...usage.value, autoContinue: !autoContinue };
      toastError(error);
    });
  }
  return (
    <Choice checked={usage.value.autoContinue} onChange={({ currentTarget }) => set(currentTarget.checked)}>
      Continue stopped turns after a reset
    </Choice>
  );
}

/** Left out for someone who has neither a reading nor a limit. */
export function UsageSettings(): VNode | null {
  const { items, limits, autoContinue } = useLive().usage.value;
  if (items.length + limits.length === 0 && autoContinue) return null;
  return (
    <Section id="usage" title="Usage limits">
      <Card class="px-3 py-1.5">
        <AutoContinue />
      </Card>
    </Section>
  );
}
