// A tool call: one line, which opens on its input and its result.

import {
  Bot,
  Check,
  CircleDashed,
  CircleSlash,
  CircleX,
  FilePen,
  FileText,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  Search,
  SquareTerminal,
  Wrench,
} from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Entry, ToolCall, ToolResult } from "../../../protocol/conversation.ts";
import { CodeBlock } from "../../ui/text/code.tsx";
import { FileLink } from "../../ui/text/file_link.tsx";
import { Prose } from "../../ui/text/prose.tsx";
import { UnifiedDiff } from "../../ui/text/unified_diff.tsx";
import { Badge } from "../../ui/badge.tsx";
import { LineCounts } from "../../ui/line_counts.tsx";
import { Path } from "../../ui/path.tsx";
import { Clipped } from "./clipped.tsx";
import type { Feed } from "./feed.ts";
import { Fold } from "./fold.tsx";

/** The icon, and a plainer name where the tool's own is a mouthful. */
const LOOKS: [RegExp, LucideIcon, string?][] = [
  [/^Bash$/, SquareTerminal],
  [/^Read$/, FileText],
  [/^(Write|\w*Edit)$/, FilePen],
  [/^(Grep|Glob|ToolSearch)$/, Search],
  [/^Web/, Globe],
  [/^(Agent|Task)$/, Bot, "Subagent"],
  [/^(TodoWrite|Task(Create|Update|List|Get))$/, ListChecks, "To-do"],
  [/^AskUserQuestion$/, MessageCircleQuestion, "Question"],
  [/^ExitPlanMode$/, ListChecks, "Plan"],
];

interface Props {
  feed: Feed;
  call: Entry<ToolCall>;
  result?: Entry<ToolResult>;
  /** Shown in place of the input and result. */
  children?: ComponentChildren;
}

export function Tool({ feed, call, result, children }: Props): VNode {
  const [, icon = Wrench, name = call.name.replace(/^mcp__/, "").replace("__", " ")] =
    LOOKS.find(([names]) => names.test(call.name)) ?? [];
  const diff = result?.diff ?? call.diff;
  const path = call.input.file_path ?? call.input.notebook_path ?? (diff && call.summary);
  // A diff says all that there is to say about an edit that went through.
  const output = diff && result?.outcome === "done" ? "" : result?.text;
  const shown = result?.diff ? [result] : result ? [call, result] : [call];
  return (
    <Fold
      icon={icon}
      name={name}
      summary={typeof path === "string" ? <Path path={call.summary} class="block" /> : call.summary}
      status={<Status result={result} isPlan={call.name === "ExitPlanMode"} />}
    >
      {children || (
        <>
          {typeof path === "string" && (
            <p class="font-mono text-xs text-muted wrap-anywhere">
              <FileLink reference={path}>{call.summary}</FileLink>
            </p>
          )}
          {diff ? <UnifiedDiff text={diff} /> : <Input input={call.input} />}
          {output && (
            <div class="max-h-96 overflow-y-auto rounded-md" tabIndex={0}>
              <CodeBlock text={output} wrap />
            </div>
          )}
          <Clipped feed={feed} entries={shown} />
        </>
      )}
    </Fold>
  );
}

function Status({ result, isPlan }: { result?: Entry<ToolResult>; isPlan: boolean }): VNode | null {
  if (!result) return <CircleDashed size={14} role="img" aria-label="No result yet" />;
  if (result.outcome === "failed") return <Badge tone="danger" icon={CircleX}>Failed</Badge>;
  if (result.outcome === "declined") return <Badge icon={CircleSlash}>Declined</Badge>;
  if (isPlan) return <Badge tone="accent" icon={Check}>Approved</Badge>;
  if (!result.diff || result.clipped) return null;
  return (
    <LineCounts
      added={result.diff.match(/^\+/gm)?.length ?? 0}
      removed={result.diff.match(/^-/gm)?.length ?? 0}
    />
  );
}

function Input({ input }: { input: Record<string, unknown> }): VNode {
  const { command, plan } = input;
  if (typeof plan === "string") return <Prose text={plan} />;
  if (typeof command === "string") return <CodeBlock text={command} language="bash" wrap />;
  return <CodeBlock text={JSON.stringify(input, null, 2)} language="json" wrap />;
}
