// The shapes that every REST route shares, and a typed way to call one.

export const API_PREFIX = "/api/v1";
/** Names one action. A request that repeats the key does nothing more, and gets the first one's answer. */
export const IDEMPOTENCY_HEADER = "Idempotency-Key";
/** In an answer, the daemon's process. In a retry, the process that the first attempt was meant for. */
export const RUN_HEADER = "Arboretum-Run";
/** In a write from another daemon: the time, by the receiver's clock, after which it is too late to act on. */
export const DEADLINE_HEADER = "Arboretum-Deadline";

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;

export interface List<T> {
  items: T[];
  /** Goes back as `?cursor=` for the next page. */
  next?: string;
}

export interface ErrorBody {
  error: { code: string; message: string };
}

/** The daemon's refusal, or status 0 when it could not be reached. */
export class ApiError extends Error {
  constructor(readonly status: number, readonly code: string, message: string) {
    super(message);
  }
}

export interface ApiOptions {
  /** Such as `http://127.0.0.1:7317`. A page leaves it out. */
  url?: string;
  /** Goes between `/api/v1` and each route's path. */
  prefix?: string;
  /** Left out where a cookie or the control socket authenticates. */
  token?: string;
  /** For how long a write that got no answer is sent again, once `run` is known. By default it is not. */
  retryForMs?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

interface Call {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: unknown;
  signal?: AbortSignal;
}

/** Calls routes by their path under `/api/v1`. A refusal is thrown as an `ApiError`. */
export class Api {
  /** The daemon's process, as last heard. One that has restarted has forgotten most keys, and refuses their retries. */
  run: string | undefined;
  readonly #options: ApiOptions;

  constructor(options: ApiOptions = {}) {
    this.#options = options;
  }

  urlOf(path: string): string {
    const { url = "", prefix = "" } = this.#options;
    return url + API_PREFIX + prefix + path;
  }

  get<T>(path: string): Promise<T> {
    return this.#attempt({ method: "GET", path });
  }

  /** A `Blob` is sent as it is, and any other body as JSON. */
  post<T>(path: string, body: unknown = {}, { signal }: { signal?: AbortSignal } = {}): Promise<T> {
    return this.#write({ method: "POST", path, body, signal });
  }

  patch<T>(path: string, body: unknown): Promise<T> {
    return this.#write({ method: "PATCH", path, body });
  }

  delete<T>(path: string): Promise<T> {
    return this.#write({ method: "DELETE", path });
  }

  async #write<T>(call: Call): Promise<T> {
    const { run } = this;
    const { retryForMs } = this.#options;
    const headers: Record<string, string> = { [IDEMPOTENCY_HEADER]: newKey() };
    // The daemon keeps no keys for signing in and out.
    if (!run || !retryForMs || call.path.startsWith("/auth/")) return this.#attempt({ ...call, headers });

    let deadline: number | undefined;
    for (let delay = FIRST_RETRY_MS;; delay = Math.min(2 * delay, MAX_RETRY_MS)) {
      try {
        return await this.#attempt({ ...call, headers });
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        // For another machine, it is the daemon in between that says so.
        const isLost = error.code === "link_lost" || (deadline !== undefined && error.code === "machine_offline");
        if (error.status !== 0 && !isLost) throw error;
      }
      deadline ??= Date.now() + retryForMs;
      if (Date.now() >= deadline) {
        throw new ApiError(0, "unreachable", "Cannot reach the daemon. Check whether this worked before you try again");
      }
      headers[RUN_HEADER] = run;
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }

  async #attempt<T>({ method, path, body, signal, ...call }: Call): Promise<T> {
    const { token, fetch: send = fetch } = this.#options;
    const headers = new Headers(call.headers);
    if (token) headers.set("authorization", `Bearer ${token}`);
    const isJson = body !== undefined && !(body instanceof Blob);
    if (isJson) headers.set("content-type", "application/json");
    const init = { method, headers, signal, body: isJson ? JSON.stringify(body) : body as Blob | undefined };

    const response = await send(this.urlOf(path), init).catch((error: unknown) => {
      if (error instanceof ApiError) throw error;
    });
    // A proxy in front of a stopped daemon answers with a page of its own.
    const result: unknown = await response?.json().catch(() => undefined);
    signal?.throwIfAborted();
    if (!response || result === undefined) throw new ApiError(0, "unreachable", "Cannot reach the daemon");
    this.run = response.headers.get(RUN_HEADER) || this.run;
    if (response.ok) return result as T;
    const { code, message } = (result as ErrorBody).error;
    throw new ApiError(response.status, code, message);
  }
}

/** A page on plain HTTP has no `crypto.randomUUID`. */
function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}
