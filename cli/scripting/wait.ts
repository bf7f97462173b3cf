// `arboretum wait`

import { Command } from "commander";
import type { AttentionItem } from "../../protocol/attention.ts";
import type { Dialog } from "../../protocol/dialogs.ts";
import type { Api, List } from "../../protocol/rest.ts";
import type { SessionSummary } from "../../protocol/sessions.ts";
import { lastWords, type Standing, standingOf } from "../../protocol/standing.ts";
import { makeVisible } from "../../protocol/visible.ts";
import { connect } from "../control.ts";
import { printJson } from "../output.ts";
import { findSession, SESSION_HELP } from "../sessions.ts";
import type { Settings } from "../settings.ts";
import { EXIT, timeoutOption, waitFor } from "./waiting.ts";

/** In any other standing, the session is still at work. */
const STATUSES: Partial<Record<Standing, number>> = {
  finished: EXIT.done,
  idle: EXIT.done,
  ended: EXIT.done,
  waiting: EXIT.needsUser,
  stuck: EXIT.needsUser,
  paused: EXIT.needsUser,
  error: EXIT.failed,
  limit: EXIT.failed,
  crashed: EXIT.failed,
  cutShort: EXIT.failed,
};

type Flags = Settings & { json?: boolean; timeout?: number };

export function waitCommand(): Command {
  return new Command("wait")
    .description("wait until a session has finished or asks something, or until anything needs you")
    .argument("[session]", SESSION_HELP)
    .addOption(timeoutOption())
    .option("--json", "print the session, or the items of Needs you, as JSON")
    .action(async (name: string | undefined, flags: Flags) => {
      const api = await connect(flags.dataDir);
      await (name === undefined ? waitForAnything(api, flags) : waitForSession(api, name, flags));
    });
}

async function waitForAnything(api: Api, { json, timeout }: Flags): Promise<void> {
  const items = await waitFor(async () => {
    const { items } = await api.get<List<AttentionItem>>("/attention");
    return items.length > 0 ? items : undefined;
  }, { timeout });
  if (json) return printJson(items);
  for (const { kind, sessionId, worktreeId } of items) console.log(`${kind} ${sessionId ?? worktreeId ?? ""}`);
}

async function waitForSession(api: Api, name: string, { json, timeout }: Flags): Promise<void> {
  const { id, repo, branch } = await findSession(api, name);
  const session = await waitFor(async () => {
    const session = await api.get<SessionSummary>(`/sessions/${id}`);
    return isAtRest(session) ? session : undefined;
  }, { timeout });
  const standing = standingOf(session);
  Deno.exitCode = STATUSES[standing]!;
  if (json) return printJson({ ...session, repo, branch, standing });
  console.log(makeVisible(session.dialog ? describe(session.dialog) : lastWords(session) || standing));
}

function isAtRest(session: SessionSummary): boolean {
  const standing = standingOf(session);
  if (standing === "waiting") return session.dialog !== null;
  const hasMore = !!session.limitWait || session.queue.some(({ pausedBy }) => !pausedBy);
  const goesOn = session.status !== "exited" && standing !== "stuck" && hasMore;
  return standing in STATUSES && !goesOn;
}

function describe({ id, title, reason, detail, questions, options }: Dialog): string {
  const asked = questions?.map(({ question, options }) =>
    `${question} (${options.map(({ label }) => label).join(", ")})`
  );
  const choices = options.map(({ id, label }) => `  ${id}: ${label}`);
  const lines = [...asked ?? [title, reason, detail], ...choices, `Answer with: arboretum answer ${id} <choice>`];
  return lines.filter(Boolean).join("\n");
}
