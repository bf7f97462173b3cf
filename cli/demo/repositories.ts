// The demo's sample repositories.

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
