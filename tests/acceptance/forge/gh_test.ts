import assert from "node:assert/strict";
import { join } from "node:path";
import which from "which";
import { Gh } from "../../../core/forge/gh.ts";
import { nameOf, readProjects } from "../../../core/forge/projects.ts";
import { Git } from "../../../core/git/run.ts";
import { GITHUB_HOST, TestGitHub } from "../../support/github.ts";
import { TestRepo } from "../../support/repo.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("each way in which gh fails is named, and said once", async (t) => {
  await using sandbox = new Sandbox();
  await using github = new TestGitHub(sandbox);
  sandbox.env.CLICOLOR_FORCE = "1";
  const context = await sandbox.context();
  const ghWith = (env: Record<string, string> = {}) =>
    new Gh({ ...context, options: { ...context.options, env: { ...context.options.env, ...env } } });
  const ask = (gh: Gh, field = "id") =>
    gh.graphql(GITHUB_HOST, "ask", `query Ask { repository(owner: "acme", name: "shop") { ${field} } }`, {});

  await t.step("a field that GitHub's schema lacks fails", async () => {
    assert.deepEqual(await ask(ghWith()), { repository: { id: "R_1" } });
    await assert.rejects(ask(ghWith(), "colour"), /Cannot ask: Cannot query field "colour"/);
  });

  await t.step("missing", async () => {
    const gh = ghWith({ PATH: sandbox.home });
    let announced = 0;
    gh.problemChanged.on(() => announced++);
    for (const _ of [1, 2]) await assert.rejects(ask(gh), { code: "gh_missing", message: /not on the daemon's PATH/ });
    assert.equal(announced, 1);
    assert.equal(Deno.readTextFileSync(context.log.path).match(/gh\.failed/g)?.length, 1);
  });

  await t.step("never signed in, or with a token that has expired", async () => {
    await assert.rejects(ask(ghWith({ GH_TOKEN: "", GH_HOST: "" })), { code: "gh_signed_out" });
    await assert.rejects(ask(ghWith({ GH_TOKEN: "expired" })), { code: "gh_signed_out" });
  });

  await t.step("offline", async () => {
    await assert.rejects(ask(ghWith({ HTTP_PROXY: sandbox.env.HTTPS_PROXY! })), { code: "gh_offline" });
  });

  await t.step("at a rate limit, nothing is sent until the time that GitHub names", async () => {
    const resetsAt = Math.floor(Date.now() / 1000) + 1800;
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(resetsAt) };
    const answers = [
      Response.json({ errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] }, { headers: spent }),
      Response.json({ message: "Slow down" }, { status: 403, headers: { "retry-after": "1800" } }),
    ];
    for (const answer of answers) {
      const gh = ghWith();
      github.intercept = () => answer;
      github.requests.length = 0;
      for (const _ of [1, 2]) await assert.rejects(ask(gh), { code: "gh_rate_limited" });
      assert.deepEqual(github.requests, ["Ask"]);
      assert(gh.pausedUntil(GITHUB_HOST) >= resetsAt * 1000);
    }
  });
});

Deno.test("a remote is on GitHub by its URL in any form, and only on a host that gh knows", async () => {
  await using sandbox = new Sandbox();
  const repo = TestRepo.create(sandbox);
  const { home } = sandbox;
  const bin = join(home, "bin");
  const ssh = which.sync("ssh", { nothrow: true });
  repo.at(home).write({
    ".config/gh/hosts.yml": "code.acme.test:\r\n    user: me\r\n",
    "ssh_config": "Host work\n  HostName ssh.github.com\n",
    // ssh does not look in $HOME.
    "bin/ssh": `#!/bin/sh\nexec ${ssh} -F "$HOME/ssh_config" "$@"\n`,
  });
  Deno.chmodSync(join(bin, "ssh"), 0o755);
  const env = { ...sandbox.env, PATH: `${bin}:${sandbox.env.PATH}`, GH_HOST: "git.acme.test" };
  repo.git("config", "url.https://github.com/.insteadOf", "gh:");
  repo.git("config", "url./mirror.insteadOf", "https://github.com/acme/mirrored");
  const expected = {
    "https://me:secret@github.com/acme/shop.js.git/": "github.com/acme/shop.js",
    "git@github.com:acme/shop.git": "github.com/acme/shop",
    "ssh://git@ssh.github.com:443/acme/shop": "github.com/acme/shop",
    "git@github.com-work:acme/shop": "github.com/acme/shop",
    ...ssh && { "work:acme/shop": "github.com/acme/shop" },
    "gh:acme/shop": "github.com/acme/shop",
    "https://github.com/acme/mirrored": "github.com/acme/mirrored",
    "git@code.acme.test:acme/shop": "code.acme.test/acme/shop",
    "https://git.acme.test/acme/shop": "git.acme.test/acme/shop",
    "https://github.com.other.test/acme/shop": undefined,
    "git@gitlab.com:acme/shop": undefined,
    "github.com/acme/shop": undefined,
  };
  const urls = Object.keys(expected);
  urls.forEach((url, at) => repo.git("remote", "add", `r${at}`, url));
  const projects = await readProjects(new Git(repo.path, env), urls.map((_, at) => `r${at}`), { env, home });
  const found = urls.map((url, at) => [url, projects.has(`r${at}`) ? nameOf(projects.get(`r${at}`)!) : undefined]);
  assert.deepEqual(Object.fromEntries(found), expected);
});
