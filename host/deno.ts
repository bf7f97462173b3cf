// Runs one of Deno's own tools, for the build and the packaging scripts.

/** Resolves with what it printed. If it fails, so does this process, with the tool's own words. */
export async function deno(...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  if (success) return new TextDecoder().decode(stdout);
  console.error(`deno ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
  Deno.exit(1);
}
