// One repository with one worktree under review, in this process.

import { openParts } from "./lifecycle.ts";
import { type Files, TestRepo } from "./repo.ts";
import { Sandbox } from "./sandbox.ts";

export async function openReview(files: Files, options?: Parameters<typeof openParts>[1]) {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.use(new Sandbox());
  const main = TestRepo.create(sandbox, "shop", files);
  const tree = main.worktree("work");
  const context = await sandbox.context();
  let parts = await openParts(context, options);
  stack.defer(() => parts[Symbol.asyncDispose]());
  await parts.repos.add(main.path);
  const { id } = parts.worktrees.holding(tree.path)!;
  const open = stack.move();
  return {
    ...{ sandbox, main, tree, id },
    get parts() {
      return parts;
    },
    async changes() {
      await parts.worktrees.inspect(id);
      return await parts.review.changes(id);
    },
    async restart() {
      await parts[Symbol.asyncDispose]();
      parts = await openParts(context, options);
    },
    /** For what Deno cannot say, such as a name that is not UTF-8. */
    async sh(script: string) {
      const options = { args: ["-ec", script], cwd: tree.path, env: sandbox.env, clearEnv: true };
      const { success, stderr } = await new Deno.Command("bash", options).output();
      if (!success) throw new Error(`${script} failed: ${new TextDecoder().decode(stderr)}`);
    },
    [Symbol.asyncDispose]: () => open.disposeAsync(),
  };
}
