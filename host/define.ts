// The types of route modules. This is the only file of host/ that a route imports.

import type { ComponentChildren, FunctionComponent } from "preact";
import type { Caller } from "../core/auth/devices.ts";
import type { Daemon } from "../core/daemon.ts";

export interface State {
  daemon: Daemon;
  /** The request came over the control socket. */
  local: boolean;
  /** Who is asking. The guard sets it, and lets nobody anonymous past the public routes. */
  device: Caller;
  /** The same for every repeat of a request that carries an `Idempotency-Key`. */
  requestId?: string;
}

export interface RouteContext {
  req: Request;
  url: URL;
  /** The `[name]` segments of the route's file. */
  params: Record<string, string> & { id: string };
  /** The matched pattern, such as `/sessions/:id`. */
  route: string | null;
  state: State;
  info: Deno.ServeHandlerInfo;
  /** What was thrown, for `_error.tsx`. */
  error: unknown;
  next(): Promise<Response>;
}

export type HandlerResult<Data> = Response | { data: Data; status?: number };
export type Handlers<Data = unknown> = {
  [Method in "GET" | "POST" | "PUT" | "PATCH" | "DELETE"]?: (
    ctx: RouteContext,
  ) => HandlerResult<Data> | Promise<HandlerResult<Data>>;
};

export interface PageProps<Data = unknown> extends Pick<RouteContext, "params" | "url" | "state" | "error"> {
  data: Data;
  /** The page, for `_app.tsx`. */
  Component: FunctionComponent;
}

export type Page<Data = unknown> = (props: PageProps<Data>) => ComponentChildren;
export type Middleware = (ctx: RouteContext) => Response | Promise<Response>;

/** Each returns its argument, and is there to type it. */
export const define = {
  handlers: <Data>(handlers: Handlers<Data>): Handlers<Data> => handlers,
  page: <Data>(page: Page<Data>): Page<Data> => page,
  middleware: (middleware: Middleware): Middleware => middleware,
};
