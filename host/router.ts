// Matches a URL to a file of routes/.

import { unescape } from "node:querystring";

export interface Match {
  file: string;
  pattern: string;
  params: Record<string, string>;
}

/** `sessions/[id]/index.ts` is `/sessions/:id`, and `files/[...path].ts` is `/files/:path*`. */
export function patternOf(file: string): string {
  return "/" +
    file.replace(/\.tsx?$/, "").replace(/(^|\/)index$/, "").replaceAll(/\[(\w+)\]/g, ":$1").replace(
      /\[\.{3}(\w+)\]$/,
      ":$1*",
    );
}

export function createRouter(files: string[]): (pathname: string) => Match | undefined {
  const routes = files
    .filter((file) => !file.startsWith("_"))
    .map((file) => ({ file, pattern: patternOf(file) }))
    .map((route) => ({ ...route, regex: regexOf(route.pattern) }))
    // A fixed segment wins over a parameter, and a parameter over the rest of a path.
    .sort((a, b) =>
      +a.pattern.endsWith("*") - +b.pattern.endsWith("*") || a.pattern.split(":").length - b.pattern.split(":").length
    );

  return (pathname) => {
    for (const { file, pattern, regex } of routes) {
      const match = regex.exec(pathname);
      if (!match) continue;
      const params = Object.entries(match.groups ?? {}).map(([name, value]) => [name, unescape(value)]);
      return { file, pattern, params: Object.fromEntries(params) };
    }
  };
}

function regexOf(pattern: string): RegExp {
  return new RegExp(
    `^${pattern.replaceAll(/:(\w+)(\*?)/g, (_, name, isRest) => `(?<${name}>${isRest ? "." : "[^/]"}+)`)}$`,
  );
}
