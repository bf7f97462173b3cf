// Matches a URL to a file of routes/.

import { unescape } from "node:querystring";

export interface Match {
  file: string;
  pattern: string;
  params: Record<string, string>;
}

/** `sessions/[id]/index.ts` is `/sessions/:id`. */
export function patternOf(file: string): string {
  return "/" + file.replace(/\.tsx?$/, "").replace(/(^|\/)index$/, "").replaceAll(/\[(\w+)\]/g, ":$1");
}

export function createRouter(files: string[]): (pathname: string) => Match | undefined {
  const routes = files
    .filter((file) => !file.startsWith("_"))
    .map((file) => ({ file, pattern: patternOf(file) }))
    .map((route) => ({ ...route, regex: new RegExp(`^${route.pattern.replaceAll(/:(\w+)/g, "(?<$1>[^/]+)")}$`) }))
    // A fixed segment wins over a parameter.
    .sort((a, b) => a.pattern.split(":").length - b.pattern.split(":").length);

  return (pathname) => {
    for (const { file, pattern, regex } of routes) {
      const match = regex.exec(pathname);
      if (!match) continue;
      const params = Object.entries(match.groups ?? {}).map(([name, value]) => [name, unescape(value)]);
      return { file, pattern, params: Object.fromEntries(params) };
    }
  };
}
