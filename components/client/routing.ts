// Sends each request to the machine that holds what it names. Ids are unique across machines, so a route needs no more.

import { Api } from "../../protocol/rest.ts";

export interface Router {
  /** Null for this machine, and undefined for an id that no row has. */
  machineOf(id: string): string | null | undefined;
  httpOf(machine: string | null): Api;
}

/** About this device, or about all machines at once. */
const OWN_ROUTES = /^\/(absence|attention|auth|devices|machines|pairing|push|saved-prompts)\b/;
const ID_IN_PATH = /^\/(?:sessions|worktrees|repos|history)\/([\w-]+)|[?&](?:repoId|worktreeId|sessionId)=([\w-]+)/;

export class RoutedApi extends Api {
  readonly #router: Router;
  readonly #usual: string | null;

  /** `usual` gets a request that names nothing, or something that has no row, such as an entry of the trash. */
  constructor(router: Router, usual: string | null) {
    super();
    [this.#router, this.#usual] = [router, usual];
  }

  override urlOf(path: string): string {
    return this.#to(path).urlOf(path);
  }

  override get<T>(path: string): Promise<T> {
    return this.#to(path).get(path);
  }

  override post<T>(path: string, body?: unknown, options?: { signal?: AbortSignal }): Promise<T> {
    return this.#to(path, body).post(path, body, options);
  }

  override patch<T>(path: string, body: unknown): Promise<T> {
    return this.#to(path).patch(path, body);
  }

  override delete<T>(path: string): Promise<T> {
    return this.#to(path).delete(path);
  }

  #to(path: string, body?: unknown): Api {
    if (OWN_ROUTES.test(path)) return this.#router.httpOf(null);
    const { worktreeId, repoId, resume }: Record<string, string | undefined> = Object(body);
    const [, inPath, inQuery] = ID_IN_PATH.exec(path) ?? [];
    const id = inPath ?? inQuery ?? worktreeId ?? repoId ?? resume;
    const machine = id === undefined ? undefined : this.#router.machineOf(id);
    return this.#router.httpOf(machine === undefined ? this.#usual : machine);
  }
}
