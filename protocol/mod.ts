// What a script needs to drive a daemon: `Api` for REST, `Client` for the WebSocket, and their types.

export type * from "./attention.ts";
export type * from "./changes.ts";
export type * from "./checks.ts";
export * from "./client.ts";
export type * from "./conversation.ts";
export type * from "./daemon.ts";
export type * from "./devices.ts";
export type * from "./dialogs.ts";
export type { Emitter } from "./emitter.ts";
export * from "./frames.ts";
export type * from "./history.ts";
export * from "./landings.ts";
export * from "./limits.ts";
export type * from "./live.ts";
export * from "./messages.ts";
export type * from "./previews.ts";
export type * from "./pull_requests.ts";
export type * from "./push.ts";
export * from "./reflow.ts";
export * from "./rest.ts";
export type * from "./servers.ts";
export type * from "./sessions.ts";
export * from "./terminal.ts";
export type * from "./trash.ts";
export * from "./turns.ts";
export * from "./visible.ts";
export type * from "./worktrees.ts";
