// Previews: the links that open them, and which socket each one leads to.

import type { Emitter } from "../../protocol/emitter.ts";
import type { PreviewLink, PreviewListenerInfo, RunState } from "../../protocol/previews.ts";
import { branchName } from "../../protocol/standing.ts";
import type { Worktree } from "../../protocol/worktrees.ts";
import { COMMAND_LINE, type Devices } from "../auth/devices.ts";
import { isLoopback } from "../auth/origins.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../platform/refusal.ts";
import { firstBranch } from "../repos/renames.ts";
import { PORTS } from "../worktrees/script_spec.ts";
import { labelOf, type Worktrees } from "../worktrees/worktrees.ts";
import { type Grant, Grants, type PreviewTarget } from "./grants.ts";
import type { Runs } from "./runs.ts";
import type { Servers } from "./servers.ts";

/** Where a link trades its ticket for a cookie. It is the one path that the application does not get. */
export const TICKET_PATH = "/.arboretum/open";

export interface PreviewListener extends Disposable {
  port: number;
}

/** Starts the HTTP side of previews, which `core` does not know. */
export type OpenPreviewListener = (previews: Previews, context: Context) => Promise<PreviewListener>;

export interface PreviewRequest {
  port?: number;
  machine?: string;
  deviceId: string;
  /** The address at which the caller reached the dashboard. */
  dashboardOrigin: string;
}

export interface Upstream {
  address: string;
  port: number;
  /** For another machine: the socket here that leads to that address there. */
  socketPath?: string;
}

/** Why a preview has no server to show. */
export interface Unavailable {
  reason: RunState | "port_in_use" | "other_port";
  /** The worktree's branch. */
  name: string;
  port: number | null;
}

/** The machine that a worktree is on, which alone knows its servers. */
export interface PreviewSource {
  /** Refuses a port that is not the worktree's. `label` is the preview's host name under `.localhost`. */
  choosePort(worktreeId: string, port?: number): Promise<{ port: number | null; label: string }>;
  /** With no port, its main server. */
  locate(worktreeId: string, port: number | null): Promise<Upstream | Unavailable>;
}

export interface OtherMachines {
  previewsOf(machine: string): Promise<PreviewSource>;
  /** With the id of a worktree of theirs, or the name of one that was removed. */
  gone: Emitter<{ worktreeId?: string; machine: string }>;
}

interface Sources {
  machines: OtherMachines;
  devices: Devices;
  worktrees: Worktrees;
  servers: Servers;
  runs: Runs;
  openListener: OpenPreviewListener;
}

export class Previews extends DisposableStack implements PreviewSource {
  readonly grants: Grants;
  readonly #context: Context;
  readonly #deps: Sources;
  #listener: Promise<PreviewListener> | undefined;

  constructor(context: Context, deps: Sources) {
    super();
    this.#context = context;
    this.#deps = deps;
    const { devices, worktrees } = deps;
    this.grants = new Grants(context.store, (id) => id === COMMAND_LINE.id || devices.use(id) !== undefined);
    const end = (matches: (target: PreviewTarget) => boolean): unknown =>
      this.grants.end(matches).catch(context.log.failure("preview.end"));
    this.defer(devices.revoked.on((id) => end(({ deviceId }) => deviceId === id)));
    this.defer(worktrees.removed.on((id) => end(({ worktreeId }) => worktreeId === id)));
    this.defer(
      deps.machines.gone.on(({ machine, worktreeId }) =>
        end((target) => target.machine === machine && (!worktreeId || target.worktreeId === worktreeId))
      ),
    );
    // A tab that was open before a restart goes on working.
    if (this.grants.hasAny) this.listen().catch(context.log.failure("preview.listen"));
  }

  /** Opens the listener, the first time. */
  async listen(): Promise<PreviewListenerInfo> {
    this.#listener ??= this.#deps.openListener(this, this.#context).then((listener) => this.use(listener), (error) => {
      this.#listener = undefined;
      throw error;
    });
    return { port: (await this.#listener).port };
  }

  /** A link can be made before the server is up. Until then it shows a page that says so. */
  async createLink(worktreeId: string, request: PreviewRequest): Promise<PreviewLink> {
    const { machine, deviceId, dashboardOrigin } = request;
    const { port, label } = await (await this.#sourceOf(machine)).choosePort(worktreeId, request.port);
    const shared = await this.#sharedOrigin(dashboardOrigin);
    // A name of the machine's own choosing could be that of the dashboard, or of a preview from elsewhere.
    const host = machine ? `${label}.${machine.toLowerCase().replace(/[^a-z\d]/g, "-")}-machine` : label;
    const origin = shared ?? `http://${host}.localhost:${(await this.listen()).port}`;
    const target = { deviceId, worktreeId, machine, port, origin, sharesHost: !!shared, dashboardOrigin };
    return { url: `${origin}${TICKET_PATH}?ticket=${this.grants.issueTicket(target)}` };
  }

  /** The only way from a grant to an address. A grant with no port keeps the first that it finds. */
  async upstreamOf(grant: Grant): Promise<Upstream | Unavailable> {
    const source = await this.#sourceOf(grant.machine);
    const found = await source.locate(grant.worktreeId, grant.port);
    if (grant.port !== null || "reason" in found) return found;
    const port = await this.grants.fixPort(grant, found.port);
    return port === found.port ? found : await source.locate(grant.worktreeId, port);
  }

  async choosePort(worktreeId: string, port?: number): Promise<{ port: number | null; label: string }> {
    const { worktrees, servers } = this.#deps;
    worktrees.get(worktreeId);
    await servers.refresh();
    const worktree = worktrees.get(worktreeId);
    if (port !== undefined && !worktree.ports.includes(port) && !this.#isReservedAndFree(worktree, port)) {
      const reason = `no script or session of ${labelOf(worktree)} listens on it`;
      throw new Refusal("forbidden", `Cannot preview port ${port}: ${reason}`, "foreign_port");
    }
    const mainPort = this.#mainPort(worktree);
    const branch = firstBranch(worktrees.records.get(worktreeId), worktree.branch);
    return { port: port ?? mainPort, label: hostLabel({ ...worktree, branch }, port === mainPort ? undefined : port) };
  }

  async locate(worktreeId: string, wanted: number | null): Promise<Upstream | Unavailable> {
    const { worktrees, servers } = this.#deps;
    if (wanted === null) await servers.refresh();
    const port = wanted ?? this.#mainPort(worktrees.get(worktreeId));
    const listener = port === null ? undefined : await servers.listenerOn(worktreeId, port);
    if (listener) return { address: listener.address, port: listener.port };
    return await this.#whyUnavailable(worktreeId, port);
  }

  async #sourceOf(machine: string | undefined): Promise<PreviewSource> {
    return machine ? await this.#deps.machines.previewsOf(machine) : this;
  }

  async #whyUnavailable(worktreeId: string, port: number | null): Promise<Unavailable> {
    const { worktrees, servers, runs } = this.#deps;
    const worktree = worktrees.get(worktreeId);
    const about = { name: branchName(worktree), port };
    if (port !== null && servers.isInUse(port) && !worktree.ports.includes(port)) {
      return { ...about, reason: "port_in_use" };
    }
    if (port !== null && this.#mainPort(worktree) !== null) return { ...about, reason: "other_port" };
    return { ...about, reason: await runs.stateOf(worktreeId) };
  }

  /** The run script's server if that script is running, on `ARBORETUM_PORT` if it took that, or else its lowest. */
  #mainPort({ id, run, servers = [] }: Worktree): number | null {
    const ofRun = servers.filter(({ startedBy }) => startedBy === "run");
    const ports = (run === "running" ? ofRun : servers).flatMap(({ ports }) => ports);
    return ports.find((port) => port === this.#deps.worktrees.records.get(id)?.port) ?? ports[0] ?? null;
  }

  #isReservedAndFree({ id }: Worktree, port: number): boolean {
    const first = this.#deps.worktrees.records.get(id)?.port ?? NaN;
    return port >= first && port < first + PORTS.step && !this.#deps.servers.isInUse(port);
  }

  /** Undefined at the desk, where each preview can have a name of its own under `.localhost`. */
  async #sharedOrigin(dashboardOrigin: string): Promise<string | undefined> {
    const { origins, previewOrigin } = this.#context.options;
    const { hostname } = new URL(dashboardOrigin);
    const isProxied = origins.includes(dashboardOrigin);
    if (isProxied && !previewOrigin) {
      const advice = "Put a proxy in front of the preview port too, and declare it with --preview-origin";
      const message = `Cannot preview through ${dashboardOrigin}. ${advice}. \`arboretum doctor\` gives the commands`;
      throw new Refusal("conflict", message, "no_preview_origin");
    }
    const { port } = await this.listen();
    // With no --origin, a --preview-origin can only be meant for those who reach the dashboard directly.
    if (previewOrigin && (isProxied || origins.length === 0)) return previewOrigin;
    return isLoopback(hostname) ? undefined : `http://${hostname}:${port}`;
  }
}

/** Such as `fix-cart-3fa85f64`. It stays the same, so the application keeps its cookies and its storage. */
function hostLabel({ id, branch, path }: Worktree, port: number | undefined): string {
  const words = branchName({ branch, path }).toLowerCase().slice(0, 40).match(/[a-z\d]+/g) ?? [];
  return [...words, id.slice(0, 8), ...port ? [port] : []].join("-");
}
