// Can `gh api` be Arboretum's only way to GitHub, and can its failures be told apart?

import { GITHUB_HOST, TestGitHub } from "../../tests/support/github.ts";
import { TestRepo } from "../../tests/support/repo.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";

await using sandbox = new Sandbox();
await using github = new TestGitHub(sandbox);
github.host(TestRepo.create(sandbox));
const checks = [{ id: 7, name: "test", result: "FAILURE" as const, log: "\x1b[31mnot ok\x1b[0m\n" }];
github.addPull({ branch: "cart", title: "A \x1b[1mbold\x1b[0m title", checks }, { "cart.ts": "" });

async function trial(name: string, args: string[], env: Record<string, string> = {}): Promise<void> {
  const started = performance.now();
  const { code, stdout, stderr } = await new Deno.Command("gh", {
    args: ["api", "--hostname", GITHUB_HOST, "--include", ...args],
    env: { ...sandbox.env, ...env },
    clearEnv: true,
    cwd: sandbox.home,
  }).output();
  const [out, err] = [stdout, stderr].map((bytes) => JSON.stringify(new TextDecoder().decode(bytes)));
  console.log(`${name}: exit ${code} in ${Math.round(performance.now() - started)} ms\n  out ${out}\n  err ${err}`);
}

const ask = (fields: string) => ["graphql", "-f", `query={ repository(owner: "acme", name: "shop") { ${fields} } }`];
const title = ask("pullRequest(number: 1) { title }");
const log = "repos/acme/shop/actions/jobs/7/logs";

await trial("A query", title);
await trial("A wrong field", ask("pullRequest(number: 1) { colour }"));
await trial("One of two is missing", ask("a: pullRequest(number: 1) { number } b: pullRequest(number: 9) { number }"));
await trial("Forced colour", title, { CLICOLOR_FORCE: "1" });
await trial("A log with colours", [log]);
await trial("The same, allowed", [log, "--allow-escape-sequences"]);
await trial("No token", title, { GH_TOKEN: "" });
await trial("A wrong token", title, { GH_TOKEN: "wrong" });
await trial("Offline", title, { HTTP_PROXY: sandbox.env.HTTPS_PROXY! });
github.intercept = () => Response.json({ message: "Slow down" }, { status: 403, headers: { "retry-after": "60" } });
await trial("A rate limit", title);
console.log("Requests:", github.requests);
