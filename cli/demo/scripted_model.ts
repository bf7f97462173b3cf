// A stand-in for the Messages API that the real Claude Code talks to. A keyword in the prompt chooses the reply.

import { Emitter } from "../../protocol/emitter.ts";
import { type Block, type ModelRequest, say, type Script, SCRIPTS } from "./scripts.ts";
import { Subscription } from "./subscription.ts";

/** What the model names a conversation, unless it is given `titleOf`. */
export const TITLE = "Fix the cart total";

interface Content {
  type: string;
  text?: string;
  content?: string | Content[];
  is_error?: boolean;
}

interface Body {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  system?: unknown;
  output_config?: unknown;
  messages: { role: string; content: string | Content[] }[];
}

const ERROR_TYPES: Record<string, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

/**
 * Besides the scripts: `@hold`, alone or with another keyword, delays the first reply until `release()`, and
 * `@400`, `@401`, `@429`, `@500` and `@529` fail with that status. A prompt with no keyword is echoed as
 * "You said: …", and a script that has run out says "Done." `@limit:30` uses the subscription up for 30 s.
 */
export class ScriptedModel implements AsyncDisposable {
  readonly requested: Emitter<ModelRequest> = new Emitter();
  readonly subscription: Subscription = new Subscription();
  readonly #scripts: Record<string, Script>;
  readonly #stop = new AbortController();
  readonly #server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {}, signal: this.#stop.signal },
    (request) => this.#serve(request),
  );
  readonly url: string = `http://127.0.0.1:${this.#server.addr.port}`;
  #gate = Promise.withResolvers<void>();

  /** `scripts` adds keywords: `{ deploy: () => [[bash("make deploy")], [say("Deployed.")]] }` answers `@deploy`. */
  constructor(scripts: Record<string, Script> = {}, readonly titleOf: (rawRequest: string) => string = () => TITLE) {
    this.#scripts = { ...SCRIPTS, ...scripts };
  }

  /** Lets every `@hold` turn that has reached the model finish. */
  release(): void {
    this.#gate.resolve();
    this.#gate = Promise.withResolvers();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.release();
    this.#stop.abort();
    await this.#server.finished;
  }

  async #serve(http: Request): Promise<Response> {
    const { pathname } = new URL(http.url);
    if (pathname === "/v1/messages/count_tokens") return Response.json({ input_tokens: 1200 });
    if (pathname !== "/v1/messages") return failure(404, "not_found_error");
    const raw = await http.text().catch(() => undefined);
    if (!raw) return failure(400, "invalid_request_error");
    const body: Body = JSON.parse(raw);
    if (!body.tools?.length) {
      const wantsTitle = /title/i.test(JSON.stringify([body.system, body.output_config]));
      return reply(body, [say(wantsTitle ? JSON.stringify({ title: this.titleOf(raw) }) : "ok")]);
    }

    const request = summarize(body, raw);
    const gate = this.#gate.promise;

    const [, keyword = "", argument = ""] = request.prompt.replace(/@hold\b/, "").match(/(?:^|\s)@(\w+)(?::(.*))?/) ??
      [];
    if (keyword === "limit") this.subscription.useUp(request.prompt, Number.parseFloat(argument) || undefined);
    const { isUsedUp, headers } = this.subscription;
    this.requested.emit({ ...request, isOverLimit: isUsedUp });
    if (isUsedUp) return failure(429, "rate_limit_error", headers);
    // With the subscription's headers, any 429 would be a usage limit.
    if (ERROR_TYPES[keyword]) return failure(Number(keyword), ERROR_TYPES[keyword]);
    if (/@hold\b/.test(request.prompt) && request.step === 0) await gate;
    const steps = this.#scripts[keyword]?.(argument, request) ?? [[say(`You said: ${request.prompt.slice(0, 200)}`)]];
    return reply(body, steps[request.step] ?? [say("Done.")], headers);
  }
}

function contents(content: string | Content[] = []): Content[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function summarize(body: Body, raw: string): ModelRequest {
  const cwd = [...raw.matchAll(/[Ww]orking directory: (\/.*?)\\n/g)].at(-1)?.[1] ?? "";
  const request: ModelRequest = { prompt: "", step: 0, cwd, results: [], images: 0, raw };
  for (const message of body.messages.toReversed()) {
    if (message.role === "assistant") request.step++;
    if (message.role !== "user") continue;
    const blocks = contents(message.content);
    const results = blocks.filter(({ type }) => type === "tool_result").map((result) => ({
      text: contents(result.content).map(({ text }) => text).join("\n"),
      isError: result.is_error ?? false,
    }));
    request.results.unshift(...results);
    const typed = blocks
      .map(({ text = "" }) => text.replace(/<system-reminder>.*?<\/system-reminder>/gs, "").trim())
      .findLast((text) => text && !/^\[(Request interrupted|Tool call refused|Image(:| source:))/.test(text));
    if (typed) return { ...request, prompt: typed, images: blocks.filter(({ type }) => type === "image").length };
  }
  return request;
}

function failure(status: number, type: string, headers: Record<string, string> = {}): Response {
  return Response.json({ type: "error", error: { type, message: `Scripted error ${status}` } }, { status, headers });
}

function reply({ model, stream }: Body, content: Block[], headers: Record<string, string> = {}): Response {
  const stop_reason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const usage = {
    input_tokens: 1200,
    cache_creation_input_tokens: 300,
    cache_read_input_tokens: 9000,
    output_tokens: 42,
  };
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, usage };
  if (!stream) return Response.json({ ...message, content, stop_reason }, { headers });

  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap((block, index) => {
      const [empty, delta] = block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
  const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(text, { headers: { ...headers, "content-type": "text/event-stream" } });
}
