// What became of each recent notification.

import { Check, CircleAlert, type LucideIcon, Pause, RotateCw } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PushLogEntry } from "../../protocol/push.ts";
import { useResource } from "../client/use_resource.ts";
import { Age } from "../ui/age.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Row, Section } from "../ui/layout.tsx";

const AT_FIRST = 5;

const RESULTS: Record<PushLogEntry["result"], { label: string; tone: Tone; icon: LucideIcon }> = {
  sent: { label: "Sent", tone: "accent", icon: Check },
  held: { label: "Held back", tone: "neutral", icon: Pause },
  retrying: { label: "Retrying", tone: "neutral", icon: RotateCw },
  refused: { label: "Refused", tone: "danger", icon: CircleAlert },
};

export function PushLog({ initial }: { initial: PushLogEntry[] }): VNode {
  const { data } = useResource((api) => api.push.log(), {
    topic: "notifications",
    initial: { items: initial },
  });
  const entries = data?.items ?? initial;
  const [isWhole, setWhole] = useState(false);
  const toggle = entries.length > AT_FIRST && (
    <Button variant="ghost" onClick={() => setWhole(!isWhole)}>
      {isWhole ? "Show fewer" : `Show all ${entries.length}`}
    </Button>
  );

  return (
    <Section id="notification-log" title="Notification log" actions={toggle}>
      <Card>
        {entries.slice(0, isWhole ? undefined : AT_FIRST).map((entry) => <Entry key={entry.id} entry={entry} />)}
        {entries.length === 0 && (
          <Row class="text-sm text-muted">
            Each notification will be listed here: sent, held back or refused, and why.
          </Row>
        )}
      </Card>
    </Section>
  );
}

function Entry({ entry: { title, device, result, reason, at } }: { entry: PushLogEntry }): VNode {
  const { label, ...look } = RESULTS[result];
  return (
    <Row class="items-start!">
      <div class="min-w-0 flex-1 wrap-anywhere">
        <p class="text-sm">{title}</p>
        <p class="mt-0.5 text-xs text-muted">{[device, reason].filter(Boolean).join(" · ")}</p>
      </div>
      <div class="flex flex-col items-end gap-0.5">
        <Badge {...look}>{label}</Badge>
        <Age at={at} />
      </div>
    </Row>
  );
}
