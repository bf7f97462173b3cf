// Who is signed in.

export interface Device {
  id: string;
  name: string;
  /** `token` is every script that sends the bearer token. */
  kind: "browser" | "token";
  createdAt: number;
  lastUsedAt: number;
}
