import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import type { PairingOffer } from "../../../protocol/devices.ts";
import { browserTest, TestBrowser } from "../../support/browser.ts";
import { FILES, TestForest } from "../../support/forest.ts";
import { reservePort } from "../../support/ports.ts";
import { application } from "../../support/previews.ts";
import { TlsProxy } from "../../support/proxy.ts";
import { fetchVite } from "../../support/vite.ts";

const label = (text: string) => ({ "label.js": `export default ${JSON.stringify(text)};\n` });
const VITE_APPLICATION = {
  ...FILES,
  ...label("Cart"),
  "package.json": '{ "type": "module" }',
  "index.html": '<!DOCTYPE html><h1></h1><input><script type="module" src="/main.js"></script>',
  "main.js": `import label from "./label.js";
    const show = (text) => document.querySelector("h1").textContent = text;
    show(label);
    import.meta.hot.accept("./label.js", (module) => show(module.default));`,
};

async function openTab(button: Locator): Promise<Page> {
  const [tab] = await Promise.all([button.page().context().waitForEvent("page"), button.click()]);
  return tab;
}

/** Once Vite's WebSocket has greeted the page. */
async function openVite(button: Locator): Promise<Page> {
  const connected = button.page().context().waitForEvent("console", (it) => it.text() === "[vite] connected.");
  return (await Promise.all([openTab(button), connected]))[0];
}

/** Runs in a previewed page. Returns what each way of reaching the dashboard came to. */
async function tryDashboard({ dashboard, cookieName }: { dashboard: string; cookieName: string }) {
  const sessions = `${dashboard}/api/v1/sessions`;
  const outcome = (attempt: Promise<unknown>) => attempt.then(() => "worked", () => "blocked");
  const loaded = (element: HTMLElement | WebSocket) =>
    new Promise((resolve, reject) => {
      for (const event of ["load", "open"]) element.addEventListener(event, resolve);
      element.addEventListener("error", reject);
    });
  const add = <K extends keyof HTMLElementTagNameMap>(tag: K, properties: object) =>
    document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const credentials = "include";

  // These cannot see their answers, so the test looks at the daemon's sessions.
  await outcome(fetch(sessions, { method: "POST", mode: "no-cors", credentials, body: '{"command":"bash"}' }));
  const target = add("iframe", { name: "target" });
  const form = add("form", { method: "POST", action: sessions, enctype: "text/plain", target: "target" });
  form.innerHTML = `<input name='{"command":"bash","x":"' value='"}'>`;
  await Promise.all([loaded(target), form.submit()]);

  const frame = add("iframe", { src: dashboard });
  await loaded(frame);
  const results = {
    cookies: document.cookie,
    sentToServer: (await (await fetch("/echo")).json()).headers.cookie ?? "",
    opener: globalThis.opener,
    read: await outcome(fetch(sessions, { credentials })),
    opaqueRead: await outcome(fetch(sessions, { credentials, mode: "no-cors" })),
    socket: await outcome(loaded(new WebSocket(`${dashboard.replace("http", "ws")}/ws`))),
    frame: await outcome(Promise.try(() => frame.contentWindow!.document)),
    ownOrigin: (await (await fetch("/api/v1/sessions")).text()).includes("Application of")
      ? "application"
      : "dashboard",
    serviceWorker: await outcome(navigator.serviceWorker.register("/worker.js")),
  };
  document.cookie = `${cookieName}=planted; path=/api`;
  await outcome(
    fetch(`/answer?${new URLSearchParams({ "set-cookie": `${cookieName}=planted; path=/` })}`, { redirect: "manual" }),
  );
  return results;
}

browserTest("previews at the desk and on a phone", async (t) => {
  const vite = await fetchVite();
  await using forest = await TestForest.open(VITE_APPLICATION);
  const { daemon, sandbox } = forest;
  const [dashboardProxy, previewProxy] = [forest.use(new TlsProxy(sandbox)), forest.use(new TlsProxy(sandbox))];
  const previewPort = forest.use(reservePort()).port;
  previewProxy.forwardTo(previewPort);
  daemon.options.args = [
    ...["--origin", dashboardProxy.origin, "--preview-origin", previewProxy.origin],
    ...["--preview-port", String(previewPort)],
  ];
  await daemon.restart();
  // Both worktrees ask for this port, so the second Vite has to pick the next.
  const fixedPort = forest.use(reservePort()).port;
  forest.main.write({ ".arboretum.jsonc": JSON.stringify({ run: `${vite} --port ${fixedPort}` }) });
  const [cart, coupons] = [await forest.create("fix-cart"), await forest.create("coupons")];
  sandbox.env.NO_PROXY += ",.localhost";
  await using desk = await TestBrowser.open(daemon);
  await using phone = await dashboardProxy.openPhone(daemon);
  await phone.page.goto(`/login#${(await daemon.api.post<PairingOffer>("/pairing")).code}`);
  await phone.page.waitForURL(`${dashboardProxy.origin}/`);

  await t.step("Run asks for approval, shows its log, and two Vite applications take their edits", async () => {
    const page = await desk.visit(cart.url);
    await page.getByRole("button", { name: "Run", exact: true }).click();
    const sheet = page.getByRole("dialog", { name: "Run fix-cart" });
    await sheet.getByRole("button", { name: "Approve" }).click();
    await sheet.getByRole("log").getByText("ready in").waitFor();
    await sheet.getByText(`Running on port ${fixedPort}`).waitFor();
    await desk.assertAccessible();
    const first = await openVite(sheet.getByRole("button", { name: "Preview" }));

    await daemon.api.post(`${coupons.url}/run`);
    const [port] = (await daemon.untilWorktree(coupons.id, ({ ports }) => ports.length)).ports;
    assert(port! > fixedPort);
    await desk.visit("/");
    await page.getByRole("button", { name: new RegExp(`^:${port} ?[\\d.]+ [MG]B`) }).waitFor();
    const second = await openVite(page.getByRole("button", { name: `Preview port ${port}` }));

    await first.locator("input").fill("kept by a hot update");
    cart.write(label("Cart, fixed"));
    coupons.write(label("Cart, with coupons"));
    await first.getByRole("heading", { name: "Cart, fixed" }).waitFor();
    await second.getByRole("heading", { name: "Cart, with coupons" }).waitFor();
    assert.equal(await first.locator("input").inputValue(), "kept by a hot update");
    await Promise.all([first.close(), second.close()]);
  });

  await t.step("the phone gets hot updates through its proxy, and stops a server from its row", async () => {
    const page = await phone.visit("/");
    await phone.assertAccessible();
    const tab = await openVite(page.getByRole("button", { name: `Preview port ${fixedPort}` }));
    assert.equal(tab.url(), `${previewProxy.origin}/`);
    cart.write(label("Cart, on a phone"));
    await tab.getByRole("heading", { name: "Cart, on a phone" }).waitFor();
    await tab.close();
    await page.getByRole("button", { name: `Stop the server on port ${fixedPort}` }).tap();
    await forest.expect(cart, { run: undefined, ports: [] });
  });

  await forest.configure({ run: application() });
  for (
    const [name, browser, dashboard] of [["desk", desk, daemon.url], ["phone", phone, dashboardProxy.origin]] as const
  ) {
    await t.step(`on the ${name}, a previewed page can neither read nor drive the dashboard`, async () => {
      await daemon.api.post(`${cart.url}/run`);
      const page = await browser.visit(cart.url);
      const tab = await openTab(page.getByRole("button", { name: /^Preview port/ }));
      await tab.getByText("Application of fix-cart").waitFor();
      const cookies = await browser.context.cookies(dashboard);
      const cookieName = cookies.find(({ sameSite }) => sameSite === "Strict")!.name;
      assert.deepEqual(await tab.evaluate(tryDashboard, { dashboard, cookieName }), {
        ...{ cookies: "", sentToServer: "", opener: null, ownOrigin: "application" },
        ...{ read: "blocked", opaqueRead: "blocked", socket: "blocked", frame: "blocked" },
        serviceWorker: name === "desk" ? "worked" : "blocked",
      });
      assert.deepEqual(await daemon.sessions(), []);
      assert.equal(await page.evaluate(async () => (await fetch("/api/v1/sessions")).status), 200);
      // Chromium logs each attempt that it blocks.
      browser.errors.length = 0;

      await tab.goto(new URL("/crash", tab.url()).href);
      await forest.expect(cart, { run: "failed" });
      await tab.reload();
      await tab.getByRole("heading", { name: "The server of fix-cart has died" }).waitFor();
      await tab.getByRole("link", { name: "Open the log" }).click();
      await tab.getByRole("log").getByText("the application crashed").waitFor();
    });
  }
});
