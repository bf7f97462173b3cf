// What the user can choose about an agent: its model, effort and permission mode, and its commands.

/** What is left out is up to the agent's own settings, or, on a resume, stays as it was. */
export interface Controls {
  model?: string;
  effort?: string;
  permissionMode?: string;
}

/** The answer of `GET /agents/:id/options`. A list is empty if the agent has no such thing. */
export interface AgentOptions {
  models: AgentModel[];
  permissionModes: PermissionMode[];
  commands: AgentCommand[];
  /** A running session's controls cannot be changed. */
  onlyAtStart?: boolean;
}

export interface AgentModel {
  /** For `Controls.model`. */
  id: string;
  name: string;
  /** What `id` stands for today, which is how a running agent names its model. */
  fullId: string;
  /** For `Controls.effort`, lowest first. */
  efforts: string[];
}

export interface PermissionMode {
  id: string;
  name: string;
}

/** A command or a skill. The user types its name after a slash. */
export interface AgentCommand {
  name: string;
  description: string;
  argumentHint: string;
}

/** Whose options are wanted: a repository and a session each have commands of their own. */
export interface OptionsPlace {
  repoId?: string;
  sessionId?: string;
}

export function findModel(models: AgentModel[], model: string | undefined): AgentModel | undefined {
  return models.find(({ id }) => id === model) ?? models.find(({ fullId }) => fullId === model);
}

/** A change to a running session that has yet to be made, or that could not be. */
export interface ControlChange {
  wanted: Controls;
  /** Why it is not made although the agent is idle, and what to do about that. */
  obstacle?: string;
  /** Why it was given up. */
  failure?: string;
}

/** A standing permission, such as "Always allow" saves. */
export interface AllowRule {
  agent: string;
  /** In the agent's own words, such as `Bash(npm test *)`. */
  rule: string;
  /** Null if it holds for every worktree of the repository. */
  worktreeId: string | null;
}

/** The answer of `GET /repos/:id/rules`. */
export interface AllowRules {
  items: AllowRule[];
  /** Why each file that could not be read is left out. */
  problems: string[];
}
