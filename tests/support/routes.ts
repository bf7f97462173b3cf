// Every method of every route, as the build found them.

import { manifest } from "../../_build/manifest.ts";
import { patternOf } from "../../host/router.ts";

export const ROUTES: { method: string; pattern: string }[] = [];
for (const [file, { load }] of Object.entries(manifest.routes)) {
  if (file.startsWith("_")) continue;
  for (const method of Object.keys((await load()).handler as object)) ROUTES.push({ method, pattern: patternOf(file) });
}
