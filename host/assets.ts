// Serves the built assets from memory.

import { brotliDecompressSync, gzipSync } from "node:zlib";
import type { Asset } from "./manifest.ts";

/** The `ctx.route` of every asset. */
export const ASSET_ROUTE = "/:asset*";

export function serveAsset(asset: Asset, req: Request, url: URL): Response {
  const versioned = url.pathname.startsWith("/_js/") || url.searchParams.get("v") === asset.hash;
  const etag = `W/"${asset.hash}"`;
  const headers = new Headers({
    "content-type": asset.type,
    "cache-control": versioned ? "public, max-age=31536000, immutable" : "no-cache",
    vary: "accept-encoding",
    etag,
  });
  if (req.headers.get("if-none-match") === etag) return new Response(null, { status: 304, headers });

  const accepted = req.headers.get("accept-encoding") ?? "";
  const encoding = ["br", "gzip"].find((name) => accepted.includes(name));
  if (encoding) headers.set("content-encoding", encoding);
  const stored = Uint8Array.fromBase64(asset.br);
  if (encoding === "br") return new Response(stored, { headers });
  // Browsers ask for Brotli only over HTTPS and on loopback.
  const plain = brotliDecompressSync(stored);
  return new Response(new Uint8Array(encoding ? gzipSync(plain, { level: 9 }) : plain), { headers });
}
