// One session's `PermissionRequest` hooks, kept waiting until someone answers or the request is over.

import { newId } from "../../../platform/ids.ts";
import { isSameCall, type ToolCall } from "../dialogs/tool_call.ts";
import { isBusyEpoch } from "../state.ts";
import type { HookEvent, HookReply } from "./events.ts";

/**
 * How long Claude may take to say that it waits, once the hook has run. After that, something else has answered
 * already. If not, the screen still shows the dialog.
 */
export const CONFIRMATION_MS = 3000;

/** The registry trails the hook, so a request this young may have met the end of the wait before its own. */
const REGISTRY_LAG_MS = 250;

/** These ask one after another, so a later request on screen means that an earlier one is over. */
const ASK_IN_TURN = ["Bash", "Edit", "Write"];

export interface HeldRequest {
  id: string;
  openedAt: number;
  call: ToolCall;
  /** The grants that Claude proposes for "always allow". */
  suggestions: unknown[];
  /** The status epoch of waiting that it belongs to, once there is one. */
  statusEpoch?: string;
  /** Its dialog has been seen in the terminal. */
  seen?: boolean;
  /** It was made before this daemon started, so the last one may have given it an id. */
  isResent?: boolean;
}

export class HeldRequests {
  readonly #replies = new Map<HeldRequest, (reply: HookReply) => void>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** The oldest that is known to be open. A subagent's has no dialog while it is held, so nothing could confirm it. */
  get first(): HeldRequest | undefined {
    return this.#replies.keys().find(({ statusEpoch, call }) => statusEpoch !== undefined || call.subagent);
  }

  find(id: string): HeldRequest | undefined {
    return this.#replies.keys().find((request) => request.id === id);
  }

  /** `closed` aborts when Claude stops listening, as it does on "No" or Esc, but not on "Yes". */
  hold(event: HookEvent, closed: AbortSignal, isResent = false): Promise<HookReply> {
    const suggestions = event.permission_suggestions ?? [];
    const request: HeldRequest = { id: newId(), openedAt: Date.now(), call: callOf(event), suggestions, isResent };
    const { promise, resolve } = Promise.withResolvers<HookReply>();
    const giveUp = (): void => {
      this.reply(request, {});
      this.#onChange();
    };
    const timer = setTimeout(
      () => request.statusEpoch === undefined && !request.call.subagent && giveUp(),
      CONFIRMATION_MS,
    );
    const comingOfAge = setTimeout(this.#onChange, REGISTRY_LAG_MS + 1);
    closed.addEventListener("abort", giveUp);
    this.#replies.set(request, resolve);
    this.#onChange();
    return promise.finally(() => {
      [timer, comingOfAge].forEach(clearTimeout);
      closed.removeEventListener("abort", giveUp);
    });
  }

  reply(request: HeldRequest, reply: HookReply): void {
    this.#replies.get(request)?.(reply);
    this.#replies.delete(request);
  }

  /** Leaves the requests that `test` picks to the terminal. That is always safe: a dialog still open stays open. */
  release(test: (request: HeldRequest) => boolean = () => true): void {
    for (const request of this.#replies.keys().filter(test)) this.reply(request, {});
  }

  /** The tool has run, so its request was answered elsewhere. */
  finish(event: HookEvent): void {
    const call = callOf(event);
    const request = this.#replies.keys().find((held) =>
      held.call.subagent === call.subagent && isSameCall(held.call, call)
    );
    if (request) this.reply(request, {});
  }

  /** A request is over once the wait that it belonged to is. A wait that the screen showed first goes on in the registry's. */
  followStatus(statusEpoch: string, isWaiting: boolean): void {
    const isOver = (request: HeldRequest): boolean =>
      request.statusEpoch !== undefined && request.statusEpoch !== statusEpoch &&
      !(isWaiting && isBusyEpoch(request.statusEpoch) && !isBusyEpoch(statusEpoch));
    this.release((request) => isOver(request) && Date.now() - request.openedAt >= REGISTRY_LAG_MS);
    if (isWaiting) this.#replies.keys().forEach((request) => request.statusEpoch = statusEpoch);
  }

  /** Parallel tools ask in turn within one wait. A request is over once another has replaced it in the terminal. */
  followScreen(isShown: (call: ToolCall) => boolean): void {
    const shown = this.#replies.keys().filter(({ call }) => isShown(call)).toArray();
    if (shown.length !== 1) return;
    const all = [...this.#replies.keys()];
    const earlier = all.slice(0, all.findIndex((request) => shown.includes(request)));
    this.release((request) => request.seen === true && !shown.includes(request));
    // The user's own hook can answer one before it is ever drawn.
    this.release((request) =>
      earlier.includes(request) && ASK_IN_TURN.includes(request.call.name) && !request.call.subagent
    );
    for (const request of shown) request.seen = true;
  }
}

export function callOf({ tool_name = "", tool_input = {}, agent_id, agent_type }: HookEvent): ToolCall {
  return { name: tool_name, input: tool_input, subagent: agent_id ? agent_type || "unnamed" : undefined };
}
