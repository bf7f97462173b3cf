// What the build hands to the running program, in _build/manifest.ts.

export interface Asset {
  type: string;
  hash: string;
  /** Base64 of Brotli. */
  br: string;
}

export interface RouteModule {
  handler?: unknown;
  default?: unknown;
}

export interface Island {
  name: string;
  load(): Promise<{ default: unknown }>;
  /** Its entry, and then what that imports. */
  scripts: string[];
}

export interface Manifest {
  /** Each module of routes/, by its path in there, with the islands that it imports. It is run at its first request. */
  routes: Record<string, { load(): Promise<RouteModule>; islands: Island[] }>;
  /** By URL path. */
  assets: Record<string, Asset>;
}
