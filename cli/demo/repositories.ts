// The demo's sample repositories.

/** The shop's run script. A machine that runs the demo nearly always has one of the two programs. */
export const RUN_SHOP = "if command -v node >/dev/null; then node serve.mjs; else deno run -A serve.mjs; fi";

export const CHECK_FAILURE = "FAIL cart.js: total() ignores the prices";
export const CHECK_SHOP = `grep -q item.price cart.js || { echo "${CHECK_FAILURE}"; exit 1; }\necho "PASS cart.js"`;

/** By name: each file's path and text. */
export const REPOSITORIES: Record<string, Record<string, string>> = {
  shop: {
    "README.md": "# Shop\n\nA small web shop.\n",
    "cart.js": `export function total(items) {
  return items.length;
}

export function isEmpty(items) {
  return items.every((item) => item.quantity === 0);
}
`,
    "prices.js": `export const format = (cents) => "$" + cents / 100;\n`,
    "index.html": `<!DOCTYPE html>
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shop</title>
<body style="font: 18px/2 system-ui; max-width: 22rem; margin: 3rem auto; padding: 0 1rem">
<h1>Your cart</h1>
<div id="items"></div>
<hr>
<b>Total: <span id="total"></span></b>
<script type="module">
  import { total } from "./cart.js";
  import { format } from "./prices.js";

  const items = [{ name: "Maple sapling", price: 2400, quantity: 2 }, { name: "Spade", price: 1900, quantity: 1 }];
  const lines = items.map(({ name, price, quantity }) => quantity + " × " + name + ", " + format(price));
  document.querySelector("#items").innerText = lines.join("\\n");
  document.querySelector("#total").innerText = format(total(items));
</script>
`,
    "serve.mjs": `import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { env } from "node:process";

createServer(({ url }, response) => {
  const isScript = ["/cart.js", "/prices.js"].includes(url);
  response.setHeader("content-type", isScript ? "text/javascript" : "text/html; charset=utf-8");
  response.end(readFileSync(isScript ? "." + url : "index.html"));
  console.log("GET", url);
}).listen(Number(env.PORT), "127.0.0.1", () => console.log("The shop is at http://localhost:" + env.PORT));
`,
  },
  api: {
    "README.md": "# API\n\nThe shop's HTTP API.\n",
    "server.js": `import { routes } from "./routes.js";

export function handle(request) {
  return routes[new URL(request.url).pathname](request);
}
`,
    "routes.js": `export const routes = { "/health": () => new Response("ok") };\n`,
  },
  handbook: {
    "README.md": "# Handbook\n\nHow we work.\n",
    "releases.md": "# Releases\n\nWe relase on Tuesdays.\n",
  },
};
