// Where `<data-dir>/hook` posts Claude Code's hook events. A permission request is answered when the user answers it.

import { HookEvent } from "../../../core/agents/claude/hooks/events.ts";
import { define, type Handlers } from "../../../host/define.ts";
import { MAX_HOOK_PAYLOAD_BYTES } from "../../../protocol/limits.ts";
import { readJson } from "../../(_http)/body.ts";

export const handler: Handlers = define.handlers({
  async POST({ req, url, state: { daemon } }) {
    const event = await readJson(req, HookEvent, MAX_HOOK_PAYLOAD_BYTES);
    const sessionId = url.searchParams.get("session") || undefined;
    const isResent = url.searchParams.get("resent") === "true";
    return Response.json(await daemon.claude.handleHook(event, { sessionId, closed: req.signal, isResent }));
  },
});
