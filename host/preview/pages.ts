// The pages that a preview shows in place of the application. They load nothing, since every path is the application's.

import type { ServerResponse } from "node:http";
import { h } from "preact";
import { render } from "preact-render-to-string";
import type { Grant } from "../../core/previews/grants.ts";
import type { Unavailable } from "../../core/previews/previews.ts";
import { PREVIEW_HEADER, runLogPath } from "../../protocol/previews.ts";

export interface Notice {
  status: number;
  /** What a program tells it apart by. */
  code: string;
  title: string;
  text: string;
  /** The address of the run script's log. */
  log?: string;
  reloadsItself?: boolean;
}

const RELOAD_SECONDS = 2;
/** The dashboard's colours. */
const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { margin: 0; background: light-dark(#f7f8f7, #0f1110); color: light-dark(#181b19, #e8ebe9) }
main { max-width: 26rem; margin: 28vh auto 0; padding: 0 1.25rem; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.3rem; font-weight: 600; line-height: 1.3 }
p { margin: .6rem 0 1.2rem; color: light-dark(#5b645e, #9ba59e) }
a { display: inline-block; margin-right: .5rem; padding: 10px 16px; border-radius: 6px; font-weight: 500;
  border: 1px solid light-dark(#dfe3e0, #2c312e); color: inherit; text-decoration: none }
a:first-of-type { background: light-dark(#15703d, #56c987); color: light-dark(#fff, #06180e); border-color: transparent }`;

export const NO_GRANT: Notice = {
  status: 401,
  code: "no_preview",
  title: "No preview is open here",
  text: "A preview's link works once, for a minute. Go back to Arboretum and choose Preview again.",
};

export function refusalNotice(code: string, text: string): Notice {
  return { status: 403, code, title: "This request was refused", text };
}

export function noAnswerNotice(port: number, grant: Grant): Notice {
  const text = `The server on port ${port} closed the connection without an answer. It may have died.`;
  return { status: 502, code: "no_answer", title: "The server did not answer", text, log: logOf(grant) };
}

export function unavailableNotice({ reason, name, port }: Unavailable, grant: Grant): Notice {
  const where = port === null ? "on a port" : `on port ${port}`;
  const words: Record<Unavailable["reason"], [title: string, text: string]> = {
    running: [
      `${name} is not up yet`,
      `Its run script is running, and does not answer ${where} yet. This page opens the application when it does.`,
    ],
    failed: [`The server of ${name} has died`, "Its run script failed. The log says why."],
    stopped: [`${name} is not running`, `No server of this worktree answers ${where}. You can start one from the log.`],
    other_port: [
      `Port ${port} is not open`,
      `${name} listens on another port. If its server has moved there, choose Preview in Arboretum again.`,
    ],
    port_in_use: [`Port ${port} is in use`, `The server of ${name} has stopped, and another program has its port.`],
  };
  const [title, text] = words[reason];
  const log = logOf(grant);
  return {
    status: reason === "running" ? 503 : 502,
    code: reason,
    title,
    text,
    log,
    reloadsItself: reason === "running",
  };
}

export function sendNotice(res: ServerResponse, { status, code, title, text, log, reloadsItself }: Notice): void {
  const head = [
    h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    h("title", null, `${title} · Arboretum`),
    h("style", { dangerouslySetInnerHTML: { __html: STYLE } }),
  ];
  const links = log && [h("a", { href: log }, "Open the log"), !reloadsItself && h("a", { href: "" }, "Try again")];
  const body = h("main", null, h("h1", null, title), h("p", null, text), links);
  res.writeHead(status, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
    "cache-control": "no-store",
    [PREVIEW_HEADER]: code,
    ...reloadsItself && { refresh: String(RELOAD_SECONDS) },
  });
  res.end(`<!DOCTYPE html>${render(h("html", { lang: "en" }, h("head", null, head), h("body", null, body)))}`);
}

function logOf({ dashboardOrigin, worktreeId }: Grant): string {
  return dashboardOrigin + runLogPath(worktreeId);
}
