// Every agent that a session or a task can name: those with an adapter, and those from the config file.

import type { AgentInfo } from "../../protocol/agents.ts";
import type { AgentOptions } from "../../protocol/controls.ts";
import type { NewSession } from "../../protocol/sessions.ts";
import type { DaemonOptions } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import type { AgentAdapter, LaunchRequest } from "./adapter.ts";
import { assertUsable } from "./program.ts";
import { TerminalAgent } from "./terminal_agent.ts";

/** What only an agent with an adapter can be started with. */
const AGENT_FIELDS = ["prompt", "permissionMode", "model", "effort", "images", "files", "resume", "readOnly"] as const;

export class AgentCatalog {
  readonly adapters: AgentAdapter[];
  readonly #terminalAgents: TerminalAgent[];

  constructor(adapters: AgentAdapter[], options: Pick<DaemonOptions, "agents" | "home" | "env">) {
    this.adapters = adapters;
    this.#terminalAgents = Object.entries(options.agents ?? {}).map(([id, words]) =>
      new TerminalAgent(id, words, options)
    );
  }

  describe(): Promise<AgentInfo[]> {
    return Promise.all([...this.adapters, ...this.#terminalAgents].map((it) => it.describe()));
  }

  adapter(agentId: string): AgentAdapter {
    const adapter = this.adapters.find(({ id }) => id === agentId);
    if (!adapter) throw new Refusal("not_found", `There is no agent "${agentId.slice(0, 100)}"`);
    return adapter;
  }

  terminalAgent(agentId: string): TerminalAgent | undefined {
    return this.#terminalAgents.find(({ id }) => id === agentId);
  }

  async options(agentId: string, cwd: string): Promise<AgentOptions> {
    if (this.terminalAgent(agentId)) return { models: [], permissionModes: [], commands: [] };
    return await this.adapter(agentId).options(cwd);
  }

  mention(agentId: string, path: string): string {
    return this.terminalAgent(agentId) ? path : this.adapter(agentId).mention(path);
  }

  /** Whether it can start while setup runs, and be made to wait before it changes anything. */
  hasGate(agentId: string): boolean {
    return this.adapters.some(({ id, gateConfirmed }) => id === agentId && gateConfirmed);
  }

  /** `field` is the one of the request that named it. */
  assertKnown(agentId: string, field: "agent" | "command"): void {
    const ids = [...this.adapters, ...this.#terminalAgents].map(({ id }) => id);
    if (ids.includes(agentId)) return;
    const reason = `there is no such agent. "${field}" takes ${
      [...ids, ...field === "command" ? ["shell", "bash"] : []].join(", ")
    }`;
    throw new Refusal("invalid", `Cannot start "${agentId.slice(0, 100)}": ${reason}`);
  }

  /** For a task that may start much later, and should fail now. */
  async assertStartable(request: NewSession): Promise<void> {
    const { command } = request;
    this.assertKnown(command, "agent");
    const terminalAgent = this.terminalAgent(command);
    if (!terminalAgent) return await this.adapter(command).checkControls(request);
    refuseAgentFields(command, { ...request, prompt: undefined });
    assertUsable(await terminalAgent.describe());
  }
}

export function refuseAgentFields(command: string, request: NewSession & Pick<LaunchRequest, "readOnly">): void {
  const field = AGENT_FIELDS.find((name) => [request[name]].flat().some(Boolean));
  if (!field) return;
  const reason = field === "readOnly"
    ? "for a review: it cannot be kept from changing files"
    : `with ${field}: it takes none`;
  throw new Refusal("invalid", `Cannot start "${command}" ${reason}`);
}
