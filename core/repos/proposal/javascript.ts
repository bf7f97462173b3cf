// Commands for a project with a `package.json` or a `deno.json`.

import { type Commands, isObject, type Project } from "./project.ts";

/** A project that has moved to another manager often keeps npm's lock file, so that comes last. */
const LOCK_FILES = {
  pnpm: ["pnpm-lock.yaml"],
  bun: ["bun.lock", "bun.lockb"],
  yarn: ["yarn.lock"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};
type Manager = keyof typeof LOCK_FILES;
const MANAGERS = Object.keys(LOCK_FILES) as Manager[];

/** With a lock file, and without. An install should leave nothing in the worktree to review. */
const INSTALLS: Record<Manager | "modernYarn", [string, string]> = {
  npm: ["ci", "install --no-package-lock"],
  pnpm: ["install --frozen-lockfile", "install --no-lockfile"],
  bun: ["install --frozen-lockfile", "install --no-save"],
  yarn: ["install --frozen-lockfile", "install --no-lockfile"],
  modernYarn: ["install --immutable", "install"],
};
const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "optionalDependencies", "workspaces"];

/** What `npm init` and `npm create` write in place of tests, and a runner that is told to stay open. */
const IS_NO_CHECK = /no tests? (specified|yet)|^(echo\b[^&;|]*|exit 0|true)?$|--watch(All)?(?![\w-]|[= ]false)/i;

export async function javascriptCommands(project: Project): Promise<Commands | undefined> {
  const locked = MANAGERS.filter((manager) => project.find(...LOCK_FILES[manager]));
  const denoFile = project.find("deno.json", "deno.jsonc");
  const hasManifest = project.find("package.json");
  // A Node project may have a deno.json only to format its files or to publish itself.
  const isDeno = locked.length === 0 && project.find("deno.json", "deno.jsonc", "deno.lock");
  const manifest = hasManifest ? await project.json("package.json") : undefined;
  if (isDeno && !manifest?.packageManager) {
    const config = denoFile ? await project.json(denoFile) : manifest;
    return config && await denoCommands(project, { ...scriptsIn(manifest?.scripts), ...scriptsIn(config.tasks) });
  }
  return manifest && await nodeCommands(project, manifest, locked);
}

async function nodeCommands(project: Project, manifest: Record<string, unknown>, locked: Manager[]): Promise<Commands> {
  const [, name, major] = String(manifest.packageManager).trim().match(/^(\w+)@\D*(\d*)/) ?? [];
  const named = MANAGERS.find((manager) => manager === name);
  const manager = named ?? locked[0] ?? (project.find("pnpm-workspace.yaml") ? "pnpm" : "npm");
  if (!named && locked.length > 1) {
    project.notes.push(
      `There are lock files for ${new Intl.ListFormat("en").format(locked)}. These commands use ${manager}.`,
    );
  }
  const isModernYarn = manager === "yarn" &&
    (named ? Number(major) > 1 : /^__metadata:/m.test((await project.text("yarn.lock")).slice(0, 1000)));
  const needsCorepack = named && named !== "bun" && !await project.isInstalled(manager) &&
    await project.isInstalled("corepack");
  if (!needsCorepack) await project.noteIfMissing(manager);
  const program = needsCorepack ? `corepack ${manager}` : manager;

  const isLocked = locked.includes(manager);
  const hasDependencies = isLocked || project.find("pnpm-workspace.yaml") ||
    DEPENDENCY_FIELDS.some((field) => Object.keys(manifest[field] ?? {}).length > 0);
  const install = `${program} ${INSTALLS[isModernYarn ? "modernYarn" : manager][isLocked ? 0 : 1]}`;
  return {
    setup: hasDependencies ? install : undefined,
    ...scriptCommands(scriptsIn(manifest.scripts), `${program} run`),
  };
}

async function denoCommands(project: Project, tasks: Record<string, string>): Promise<Commands> {
  await project.noteIfMissing("deno");
  const { check, run } = scriptCommands(tasks, "deno task");
  const runsTests = check.some((command) => command.includes("test")) || /\btest\b/.test(tasks.check ?? "");
  if (!runsTests && await project.hasPath(/(^|[/_.])test\.[mc]?[jt]sx?$/)) check.push("deno test -A");
  return { setup: `deno install ${project.find("deno.lock") ? "--frozen" : "--no-lock"}`, check, run };
}

function scriptCommands(scripts: Record<string, string>, runner: string): { check: string[]; run?: string } {
  const usable = (...names: string[]): string | undefined =>
    names.find((name) => !IS_NO_CHECK.test(scripts[name] ?? "") && !/--(write|fix)\b/.test(scripts[name] ?? ""));
  const [types, tests] = [usable("check", "typecheck", "type-check"), usable("test:ci", "test", "test:unit")];
  const typesRunTests = types && /\b(test|vitest|jest)\b(?![./])/.test(scripts[types] ?? "");
  const server = ["dev", "start", "serve"].find((name) => scripts[name]);
  return {
    check: [types, !typesRunTests && tests].flatMap((name) => name ? `${runner} ${name}` : []),
    run: server && `PORT=$ARBORETUM_PORT ${runner} ${server}`,
  };
}

/** A Deno task may be an object, and then may only name other tasks. */
function scriptsIn(field: unknown): Record<string, string> {
  const entries = Object.entries(isObject(field) ? field : {}).map(([name, script]) => {
    const parts = isObject(script) ? [script.dependencies, script.command].flat() : [script];
    return [name, parts.filter((part) => typeof part === "string").join(" && ").trim()];
  });
  return Object.fromEntries(entries);
}
