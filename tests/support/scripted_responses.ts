// A stand-in for OpenAI's Responses API, on loopback. A keyword in the prompt, such as "@bash", picks what it replies.

import { type Fields, fields, list, text } from "../../core/history/records.ts";
import { Emitter } from "../../protocol/emitter.ts";
import { until } from "./until.ts";

/** One reply: words, a tool call, or an error that is sent as it is. */
export type Step = string | Fields | Response;
/** Gives one reply for each step of the turn. `argument` is the rest of the line in `@keyword:argument`. */
export type ResponsesScript = (argument: string) => Step[];

export interface ResponsesRequest {
  model: string;
  /** The latest thing that the user said. */
  prompt: string;
  /** The results of this turn's tool calls. */
  results: string[];
  /** The whole request, as JSON. */
  raw: string;
}

function call(name: string, input: Fields): Fields {
  return { type: "function_call", name, arguments: JSON.stringify(input) };
}

/** A command that asks to leave the sandbox, which Codex puts to the user. */
function escalated(cmd: string): Fields {
  return { cmd, sandbox_permissions: "require_escalated", justification: "Run the command" };
}

function patchAdding(path: string): string {
  return `*** Begin Patch\n*** Add File: ${path}\n+export const answer = 42;\n*** End Patch\n`;
}

/** How a subscription's usage comes with a reply. */
function usageHeaders(usedPercent: number, resetsAt: number): Record<string, string> {
  const window = { "used-percent": usedPercent, "window-minutes": 300, "reset-at": resetsAt };
  return Object.fromEntries(Object.entries(window).map(([name, value]) => [`x-codex-primary-${name}`, `${value}`]));
}

/** In seconds. */
export const RESETS_AT: number = Math.floor(Date.now() / 1000) + 3600;

/** Where a keyword is also one of the Messages API's stand-in, it has the same effect. */
const SCRIPTS: Record<string, ResponsesScript> = {
  say: (words) => [words],
  bash: (command) => [call("exec_command", escalated(command))],
  twice: (command) => [call("exec_command", escalated(command)), call("exec_command", escalated(command))],
  bashmulti: () => [call("exec_command", escalated(Array.from({ length: 60 }, (_, n) => `echo ${n}`).join("\n")))],
  write: (path) => [{ type: "custom_tool_call", name: "apply_patch", input: patchAdding(path) }],
  /** Codex's own models call their tools from a script. */
  script: (path) => {
    const input = `await tools.exec_command(${JSON.stringify(escalated("touch scripted.txt"))});` +
      `await tools.apply_patch(${JSON.stringify(patchAdding(path))});`;
    return [{ type: "custom_tool_call", name: "exec", input }];
  },
  ask: () => {
    const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: `Go with ${label}` }));
    return [
      call("request_user_input", {
        questions: [{ id: "db", header: "Database", question: "Which database?", options }],
      }),
    ];
  },
  400: () => [Response.json({ error: { message: "Scripted error 400" } }, { status: 400 })],
  limit: () => {
    const error = { type: "usage_limit_reached", plan_type: "plus", resets_at: RESETS_AT };
    return [Response.json({ error }, { status: 429, headers: usageHeaders(100, RESETS_AT) })];
  },
};

/** `@hold` delays the reply until `release()`. A prompt with no keyword is echoed, and a script ends in "Done." */
export class ScriptedResponses implements AsyncDisposable {
  readonly requests: ResponsesRequest[] = [];
  readonly #requested = new Emitter();
  readonly #scripts: Record<string, ResponsesScript>;
  readonly #stop = new AbortController();
  readonly #server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, signal: this.#stop.signal, onListen() {} },
    (request) => this.#reply(request),
  );
  readonly url: string = `http://127.0.0.1:${this.#server.addr.port}`;
  #gate = Promise.withResolvers<void>();

  constructor(scripts: Record<string, ResponsesScript> = {}) {
    this.#scripts = { ...SCRIPTS, ...scripts };
  }

  /** The first request, past or future, whose prompt contains `words`. */
  request(words: string): Promise<ResponsesRequest> {
    return until(
      `a request with "${words}"`,
      this.#requested,
      () => this.requests.find(({ prompt }) => prompt.includes(words)),
    );
  }

  release(): void {
    this.#gate.resolve();
    this.#gate = Promise.withResolvers();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.release();
    this.#stop.abort();
    await this.#server.finished;
  }

  async #reply(request: Request): Promise<Response> {
    if (request.method !== "POST" || !request.url.endsWith("/responses")) return new Response(null, { status: 404 });
    const asked = readRequest(fields(await request.json().catch(() => ({}))));
    const { prompt, results } = asked;
    if (prompt.startsWith("Generate a concise")) return streamOf("");
    const gate = this.#gate.promise;
    this.requests.push(asked);
    this.#requested.emit();
    if (/@hold\b/.test(prompt)) await gate;
    const [, keyword = "", argument = ""] = /(?:^|\s)@(?!hold)(\w+)(?::(.*))?/.exec(prompt) ?? [];
    const steps = this.#scripts[keyword]?.(argument) ?? [`You said: ${prompt.slice(0, 200)}`];
    const step = steps[results.length] ?? "Done.";
    return step instanceof Response ? step : streamOf(step);
  }
}

function streamOf(step: string | Fields): Response {
  const id = crypto.randomUUID();
  const item = typeof step === "string"
    ? { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: step }] }
    : { ...step, call_id: `call_${id}` };
  const usage = {
    input_tokens: 1200,
    input_tokens_details: { cached_tokens: 200 },
    output_tokens: 30,
    total_tokens: 1230,
  };
  const events = [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
  const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(stream, { headers: { "content-type": "text/event-stream", ...usageHeaders(12, RESETS_AT) } });
}

function readRequest(body: Fields): ResponsesRequest {
  let prompt = "";
  let results: string[] = [];
  for (const item of list(body.input).map(fields)) {
    if (text(item.type).endsWith("_call_output")) results.push(text(item.output) || JSON.stringify(item.output));
    const said = item.role === "user" ? list(item.content).map((part) => text(fields(part).text)).join("") : "";
    // Codex speaks in the user's name too, in tags.
    if (!said || /^<[a-z_]+>/.test(said)) continue;
    prompt = said;
    results = [];
  }
  return { model: text(body.model), prompt, results, raw: JSON.stringify(body) };
}
