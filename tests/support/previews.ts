// An application for run scripts to start, and a plain HTTP client of a preview.

import assert from "node:assert/strict";
import { type ClientRequest, request } from "node:http";
import { fileURLToPath } from "node:url";
import { shellWords } from "../../core/self.ts";
import type { PreviewLink } from "../../protocol/previews.ts";
import type { Api } from "../../protocol/rest.ts";
import { rawRequest } from "./http.ts";

const APPLICATION = fileURLToPath(new URL("../fixtures/application.ts", import.meta.url));

/** The command that starts it. */
export function application(address = "127.0.0.1", port: number | string = "$PORT"): string {
  return `${shellWords([Deno.execPath(), "run", "-A", "--no-config", APPLICATION, address])} ${port}`;
}

/** It connects to 127.0.0.1 by itself, since not every system resolves names under `.localhost`. */
export class PreviewClient {
  readonly url: URL;
  cookie = "";

  constructor(link: string, readonly listenerPort = Number(new URL(link).port)) {
    this.url = new URL(link);
  }

  static async open(api: Api, worktreeId: string, port?: number): Promise<PreviewClient> {
    const { url } = await api.post<PreviewLink>(`/worktrees/${worktreeId}/preview`, { port });
    return await new PreviewClient(url).redeem();
  }

  get headers(): Record<string, string> {
    return { host: this.url.host, cookie: this.cookie };
  }

  async redeem(): Promise<this> {
    const { status, headers } = await this.get(this.url.pathname + this.url.search);
    assert.deepEqual([status, headers.location], [303, "/"]);
    this.cookie = headers["set-cookie"]![0]!.split(";")[0]!;
    return this;
  }

  get(path: string, headers: Record<string, string> = {}) {
    return rawRequest(`http://127.0.0.1:${this.listenerPort}${path}`, { headers: { ...this.headers, ...headers } });
  }

  /** The caller ends it. */
  request(method: string, path: string): ClientRequest {
    return request(`http://127.0.0.1:${this.listenerPort}${path}`, { method, headers: this.headers, agent: false });
  }
}
