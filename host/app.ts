// Turns the modules of routes/ into one request handler: middleware, then the route's handler, then its page.

import { h } from "preact";
import { Refusal } from "../core/platform/refusal.ts";
import { ASSET_ROUTE, serveAsset } from "./assets.ts";
import type { Handlers, Middleware, Page, PageProps, RouteContext, State } from "./define.ts";
import type { Manifest, RouteModule } from "./manifest.ts";
import { createRenderer } from "./render.ts";
import { createRouter } from "./router.ts";

export type App = (req: Request, info: Deno.ServeHandlerInfo, state: State) => Promise<Response>;

export function createApp(manifest: Manifest): App {
  const { routes, assets } = manifest;
  const match = createRouter(Object.keys(routes));
  const render = createRenderer(manifest);
  const modules = new Map<string, RouteModule | undefined>();

  async function load(file: string): Promise<RouteModule | undefined> {
    if (!modules.has(file)) modules.set(file, await routes[file]?.load());
    return modules.get(file);
  }

  async function run(file: string, ctx: RouteContext): Promise<Response> {
    const module = await load(file);
    const handlers = module?.handler as Handlers | undefined;
    const method = (ctx.req.method === "HEAD" ? "GET" : ctx.req.method) as keyof Handlers;
    const handle = typeof handlers === "function" ? handlers as Handlers["GET"] : handlers?.[method];
    if (!handle) throw new Refusal("not_found", `Nothing at ${ctx.url.pathname} takes a ${ctx.req.method} request`);

    const result = await handle(ctx);
    if (result instanceof Response) return result;
    const props: PageProps = { ...ctx, data: result.data, Component: () => h(module?.default as Page, props) };
    const headers = { "content-type": "text/html; charset=utf-8" };
    const document = h((await load("_app.tsx"))?.default as Page, props);
    return new Response(await render(document, routes[file]?.islands ?? []), { status: result.status, headers });
  }

  return async (req, info, state) => {
    if (!URL.canParse(req.url)) return new Response("The request's Host is malformed", { status: 400 });
    const url = new URL(req.url);
    const asset = assets[url.pathname];
    const matched = match(url.pathname);
    const fail = (error: unknown): Promise<Response> => run("_error.tsx", { ...ctx, error });
    const ctx: RouteContext = {
      req,
      url,
      info,
      state,
      error: undefined,
      params: (matched?.params ?? {}) as RouteContext["params"],
      route: asset ? ASSET_ROUTE : matched?.pattern ?? null,
      next: () => asset ? Promise.resolve(serveAsset(asset, req, url)) : run(matched?.file ?? "", ctx).catch(fail),
    };
    const middleware = (await load("_middleware.ts"))?.default as Middleware;
    return await Promise.try(middleware, ctx).catch(fail);
  };
}
