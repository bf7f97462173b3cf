// The routes that say what an agent offers.

import type { AgentInfo } from "../../../protocol/agents.ts";
import type { AgentOptions, OptionsPlace } from "../../../protocol/controls.ts";
import type { FileMatch, PromptPlace } from "../../../protocol/prompts.ts";
import type { Api, List } from "../../../protocol/rest.ts";

export class AgentsApi {
  readonly #http: Api;

  constructor(http: Api) {
    this.#http = http;
  }

  list(repoId?: string): Promise<List<AgentInfo>> {
    return this.#http.get(repoId ? `/agents?repoId=${repoId}` : "/agents");
  }

  options(agent: string, place: OptionsPlace): Promise<AgentOptions> {
    return this.#http.get(`/agents/${agent}/options?${new URLSearchParams({ ...place })}`);
  }

  mentions(agent: string, place: PromptPlace, q: string): Promise<List<FileMatch>> {
    return this.#http.get(`/agents/${agent}/mentions?${new URLSearchParams({ ...place, q })}`);
  }
}
