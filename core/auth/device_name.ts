// A name by which the user can tell their browsers apart.

/** In each list the first match wins: Edge also claims to be Chrome, and Chrome to be Safari. */
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari|AppleWebKit/ };
const SYSTEMS = { iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, Mac: /Mac OS/, Windows: /Win/, Linux: /Linux/ };

export function deviceName(userAgent: string): string {
  const first = (names: Record<string, RegExp>): string | undefined =>
    Object.entries(names).find(([, pattern]) => pattern.test(userAgent))?.[0];
  const system = first(SYSTEMS);
  return (first(BROWSERS) ?? "Browser") + (system ? ` on ${system}` : "");
}
