// The shapes that every REST route shares, and a typed way to call one.

export const API_PREFIX = "/api/v1";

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
  /** Left out where a cookie or the control socket authenticates. */
  token?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** Calls routes by their path under `/api/v1`. A refusal is thrown as an `ApiError`. */
export class Api {
  readonly #options: ApiOptions;

  constructor(options: ApiOptions = {}) {
    this.#options = options;
  }

  get<T>(path: string): Promise<T> {
    return this.#call("GET", path);
  }

  /** A `Blob` is sent as it is, and any other body as JSON. */
  post<T>(path: string, body: unknown = {}): Promise<T> {
    return this.#call("POST", path, body);
  }

  patch<T>(path: string, body: unknown): Promise<T> {
    return this.#call("PATCH", path, body);
  }

  delete<T>(path: string): Promise<T> {
    return this.#call("DELETE", path);
  }

  async #call<T>(method: string, path: string, body?: unknown): Promise<T> {
    const { url = "", token, fetch: send = fetch } = this.#options;
    const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
    const isJson = body !== undefined && !(body instanceof Blob);
    if (isJson) headers.set("content-type", "application/json");
    const init = { method, headers, body: isJson ? JSON.stringify(body) : body as Blob | undefined };

    const response = await send(url + API_PREFIX + path, init).catch((error: unknown) => {
      if (error instanceof ApiError) throw error;
    });
    // A proxy in front of a stopped daemon answers with a page of its own.
    const result: unknown = await response?.json().catch(() => undefined);
    if (!response || result === undefined) throw new ApiError(0, "unreachable", "Cannot reach the daemon");
    if (response.ok) return result as T;
    const { code, message } = (result as ErrorBody).error;
    throw new ApiError(response.status, code, message);
  }
}
