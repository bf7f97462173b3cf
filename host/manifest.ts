// What the build hands to the running program, in _build/manifest.ts.

export interface Asset {
  type: string;
  hash: string;
  /** Base64. */
  gzip: string;
  /** Base64 of Brotli, for scripts and styles. Browsers ask for it only over HTTPS and on loopback. */
  br?: string;
}

export interface Manifest {
  /** Each module of routes/, by its path in there. */
  routes: Record<string, { handler?: unknown; default?: unknown }>;
  /** `scripts` starts with the island's entry, and goes on with what that imports. */
  islands: { name: string; component: unknown; scripts: string[] }[];
  /** By URL path. */
  assets: Record<string, Asset>;
}
