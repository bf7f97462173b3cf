// What a script needs to drive a daemon: `Api` for REST, `Client` for the WebSocket, and their types.

export * from "./client.ts";
export type * from "./daemon.ts";
export type * from "./dialogs.ts";
export type { Emitter } from "./emitter.ts";
export * from "./frames.ts";
export * from "./limits.ts";
export type * from "./live.ts";
export * from "./messages.ts";
export * from "./rest.ts";
export type * from "./sessions.ts";
export * from "./terminal.ts";
export * from "./visible.ts";
export type * from "./worktrees.ts";
