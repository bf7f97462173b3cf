// Which GitHub repository each remote stands for. Finding out runs no gh.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { DaemonOptions } from "../context.ts";
import { parseRemoteUrl } from "../git/forge.ts";
import type { Git } from "../git/run.ts";
import type { PullRequestRecord } from "../repos/records.ts";

const SSH_LIMIT_MS = 2000;

/** A repository on GitHub. */
export type Project = PullRequestRecord["project"];

type Surroundings = Pick<DaemonOptions, "env" | "home">;

export function nameOf({ host, owner, name }: Project): string {
  return `${host}/${owner}/${name}`;
}

export function isSameProject(a: Project, b: Project): boolean {
  return nameOf(a).toLowerCase() === nameOf(b).toLowerCase();
}

/** By the remote's name. Those that are not on GitHub are left out. */
export async function readProjects(git: Git, remotes: string[], options: Surroundings): Promise<Map<string, Project>> {
  const projects = new Map<string, Project>();
  if (remotes.length === 0) return projects;
  const hosts = await knownHosts(options);
  for (const remote of remotes) {
    // As written first, since `insteadOf` may lead to a mirror; then as expanded, since it may be a shorthand.
    for (const args of [["config", `remote.${remote}.url`], ["remote", "get-url", "--", remote]]) {
      const project = projects.get(remote) ?? await projectAt(await git.ask(args) ?? "", hosts, options);
      if (project) projects.set(remote, project);
    }
  }
  return projects;
}

async function projectAt(remoteUrl: string, hosts: string[], options: Surroundings): Promise<Project | undefined> {
  // Without a colon it is a path on this machine.
  const url = remoteUrl.includes(":") ? parseRemoteUrl(remoteUrl) : null;
  const [, owner, name] = /^\/(\w[\w.-]*)\/([\w.-]+?)(?:\.git)?\/*$/.exec(url?.pathname ?? "") ?? [];
  if (!url?.hostname || !owner || !name) return;
  const known = (hostname: string): string | undefined => {
    const plain = hostname.toLowerCase().replace(/^(?:ssh\.|www\.)?(github\.com)(?:-[^.]*)?$/, "$1");
    return hosts.includes(plain) || plain.endsWith(".ghe.com") ? plain : undefined;
  };
  const mayBeAlias = url.protocol.includes("ssh") && /^[^.]+$|github/i.test(url.hostname);
  const host = known(url.hostname) ?? (mayBeAlias ? known(await sshHostname(url.hostname, options)) : undefined);
  return host ? { host, owner, name } : undefined;
}

/** gh gives an enterprise token to whatever host it is told, so a name that only looks like GitHub's is not enough. */
async function knownHosts({ env, home }: Surroundings): Promise<string[]> {
  const directory = env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, ".config"), "gh");
  const file = await readFile(join(directory, "hosts.yml"), "utf8").catch(() => "");
  const signedIn = file.match(/^[\w.-]+(?=:)/gm) ?? [];
  return ["github.com", ...env.GH_HOST ? [env.GH_HOST] : [], ...signedIn].map((host) => host.toLowerCase());
}

/** What the user's ssh config makes of a name. `-G` connects to nothing. */
async function sshHostname(alias: string, { env }: Surroundings): Promise<string> {
  const options = { args: ["-G", "--", alias], env, clearEnv: true, signal: AbortSignal.timeout(SSH_LIMIT_MS) };
  const output = await Promise.try(() => new Deno.Command("ssh", options).output()).catch(() => undefined);
  return /^hostname (.+)/m.exec(new TextDecoder().decode(output?.stdout))?.[1] ?? alias;
}
