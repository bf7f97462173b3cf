import assert from "node:assert/strict";
import { browserTest, PHONE, TestBrowser } from "../../support/browser.ts";
import { prepareClaude } from "../../support/claude.ts";
import { FILES, TestForest } from "../../support/forest.ts";
import { TestGitHub } from "../../support/github.ts";
import { ScriptedModel } from "../../support/scripted_model.ts";

browserTest("on a phone, a task goes through a pull request, and a fork's waits for a yes", async (t) => {
  await using model = new ScriptedModel();
  let github!: TestGitHub;
  await using forest = await TestForest.open({ ...FILES, "pull_request_template.md": "## Testing\n" }, async (it) => {
    github = it.use(new TestGitHub(it.sandbox));
    github.host(it.main);
    await prepareClaude(it.sandbox, model, { trusted: [it.main.path] });
  });
  const cart = await forest.create("cart");
  cart.write({ "cart.ts": "export const total = 42;\n" });
  await forest.expect(cart, { changedFiles: 1, onGitHub: true });
  await using browser = await TestBrowser.open(forest.daemon, PHONE);
  const { page } = browser;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const poll = () => forest.api.get(`${cart.url}/pull-request`);
  const panel = page.getByRole("region", { name: "Pull request" });

  await t.step("the form says when gh is signed out, and then opens one from the draft", async () => {
    github.intercept = () => Response.json({ message: "Bad credentials" }, { status: 401 });
    await browser.visit(cart.url);
    await press("Pull request");
    await page.getByText("gh is not signed in").waitFor();
    github.intercept = undefined;
    await press("Try again");
    await page.getByLabel("Title").fill("Fix the <b>total</b>");
    await browser.assertAccessible();
    await press("Push and open");
    await panel.getByText("#1 open").waitFor();
    await panel.getByRole("link", { name: "Fix the <b>total</b>" }).waitFor();
    assert.deepEqual([github.pulls[0]!.body, github.headOf(github.pulls[0]!)], ["## Testing", cart.head]);
  });
  const pull = github.pulls[0]!;

  await t.step("a failed run and a comment come to Needs you, and one tap hands the log over", async () => {
    pull.checks = [{ id: 7, name: "test", result: "FAILURE", log: "not ok 1 - the total" }];
    pull.threads = [{ path: "cart.ts", line: 1, comments: [{ author: "ana", body: "Why 42?" }] }];
    await poll();
    await browser.visit("/");
    const queue = page.locator("#needs-you");
    const comment = queue.getByRole("article").filter({ hasText: "ana: Why 42?" });
    await comment.waitFor();
    await browser.assertAccessible();
    await comment.getByRole("button", { name: "Dismiss" }).click();
    await comment.waitFor({ state: "detached" });
    assert.deepEqual(model.requests, []);
    await press("Send log to Claude");
    assert.doesNotMatch((await model.request("> not ok 1 - the total")).prompt, /Why 42/);
    await queue.getByText("Send log to Claude").waitFor({ state: "detached" });
  });

  await t.step("Merge takes only the commit that the form was opened on", async () => {
    pull.checks[0]!.result = "SUCCESS";
    await poll();
    await browser.visit(cart.url);
    await press("Merge");
    await page.getByText("is off in this repository").waitFor();
    await browser.assertAccessible();
    github.pushTo(pull, { "cart.ts": "export const total = 43;\n" });
    await poll();
    await press("Merge now");
    await page.getByText("its last commit is now").waitFor();
    await press("Close");
    await press("Merge");
    await page.getByText("has commits that this worktree lacks").waitFor();
    assert(await page.getByRole("button", { name: "Merge now" }).isDisabled());
    await press("Close");

    await forest.api.post(`${cart.url}/update`);
    await press("Merge");
    await press("Merge now");
    await panel.getByText("#1 merged").waitFor();
    await page.getByText("Landed", { exact: true }).waitFor();
  });

  await t.step("a task from a fork's pull request shows its changes, and starts after Trust", async () => {
    github.addPull({ branch: "faster", fork: "mallory", author: "mallory", title: "Speed up" }, {
      "fast.ts": "const isFast = true;\n",
    });
    await browser.visit("/");
    await page.getByRole("button", { name: "New task" }).first().click();
    await page.getByLabel("Issue or pull request").fill("#2");
    await page.getByText("It comes from a fork, so nothing runs").waitFor();
    await press("Start task");
    await page.getByText("Do you trust this code from mallory?").waitFor();
    await browser.hydrated();
    await page.getByText("const isFast").first().waitFor();
    await browser.assertAccessible();
    await press("Trust and start");
    await page.waitForURL(/\/sessions\//);
    await model.request("holds pull request #2");
  });
});
