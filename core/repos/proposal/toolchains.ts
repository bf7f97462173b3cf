// Commands for Cargo, Go, uv and Make.

import type { Commands, Project } from "./project.ts";

export async function cargoCommands(project: Project): Promise<Commands | undefined> {
  if (!project.find("Cargo.toml")) return undefined;
  await project.noteIfMissing("cargo");
  const isWorkspace = /^[ \t]*\[workspace[\].]/m.test(await project.text("Cargo.toml"));
  return {
    // With no lock file, fetching would write one.
    setup: project.find("Cargo.lock") && "cargo fetch --locked",
    check: [isWorkspace ? "cargo test --workspace" : "cargo test"],
    run: await project.hasPath(/^src\/main\.rs$/) ? "PORT=$ARBORETUM_PORT cargo run" : undefined,
  };
}

export async function goCommands(project: Project): Promise<Commands | undefined> {
  if (!project.find("go.mod")) return undefined;
  await project.noteIfMissing("go");
  return {
    setup: project.find("go.sum") && !project.find("vendor") ? "go mod download" : undefined,
    check: ["go test ./..."],
    run: project.find("main.go") && "PORT=$ARBORETUM_PORT go run .",
  };
}

export async function uvCommands(project: Project): Promise<Commands | undefined> {
  const manifest = await project.text(project.find("pyproject.toml"));
  const isLocked = project.find("uv.lock");
  if (!isLocked && !/^[ \t]*\[+tool\.uv[\].]/m.test(manifest)) return undefined;
  await project.noteIfMissing("uv");
  const isDjango = project.find("manage.py");
  const hasPytest = /["']pytest\b/.test(manifest.replace(/#.*/g, ""));
  // `uv sync` installs the "dev" group, but no extra.
  const extras =
    manifest.match(/^[ \t]*\[project\.optional-dependencies\]([^]*?)(?=^[ \t]*\[[\w.-]+\]|(?![^]))/m)?.[1] ?? "";
  const withExtras = /["']pytest\b/.test(extras) ? " --all-extras" : "";
  return {
    setup: `uv sync${isLocked ? " --locked" : ""}${withExtras}`,
    check: hasPytest ? [`uv run${withExtras} pytest`] : isDjango ? ["uv run manage.py test"] : [],
    run: isDjango && "uv run manage.py runserver $ARBORETUM_PORT",
  };
}

/** `install` is never taken for setup: in a Makefile it puts the program on the machine. */
export async function makeCommands(project: Project): Promise<Commands> {
  const text = await project.text(project.find("GNUmakefile", "makefile", "Makefile"));
  // A rule starts its line, and ":=" assigns a variable.
  const rules = text.matchAll(/^ *([^\s#:=][^#:=\r\n]*?)::?(?![:=])([^\r\n]*)/gm).filter(([, , rest]) =>
    !/^[^#;]*=/.test(rest!)
  );
  const targets = new Set(rules.flatMap(([, names]) => names!.split(/\s+/)));
  const make = (...names: string[]): string | undefined =>
    names.filter((name) => targets.has(name)).map((name) => `make ${name}`)[0];
  const [setup, check, run] = [make("setup", "bootstrap", "deps"), make("test", "check"), make("dev", "run", "serve")];
  if (setup || check || run) await project.noteIfMissing("make");
  return { setup, check: check ? [check] : [], run: run && `PORT=$ARBORETUM_PORT ${run}` };
}
