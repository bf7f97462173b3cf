// Who is signed in.

export interface Device {
  id: string;
  name: string;
  /** The name that it signed in under, such as `Chrome on Android`. Set once the user has renamed it. */
  originalName?: string;
  /** `token` is every script that sends the bearer token. */
  kind: "browser" | "token";
  createdAt: number;
  lastUsedAt: number;
}

export const MAX_DEVICE_NAME_LENGTH = 60;

export const CODE_LIFETIME_MS: number = 5 * 60_000;

/** Signs in one more browser, once. */
export interface PairingOffer {
  /** Such as `K7QM-2XWD`. */
  code: string;
  expiresAt: number;
  /** The sign-in page with the code in its fragment. Null while no `--origin` is declared. */
  url: string | null;
  /** `url` as a QR code, in SVG. */
  qr: string | null;
  /** The daemon's own, for a proxy to forward to. */
  port: number;
}

/** What to do when a phone has no address to reach the daemon at. */
export function tailscaleSteps(port: number): { text: string; command?: string }[] {
  return [
    { text: "Install Tailscale on this machine and on the phone, and sign in on both." },
    { text: "Serve Arboretum inside your tailnet. This prints its address.", command: `tailscale serve --bg ${port}` },
    {
      text: "Restart Arboretum with that address. Sessions keep running.",
      command: "arboretum --origin https://MACHINE.TAILNET.ts.net",
    },
  ];
}
