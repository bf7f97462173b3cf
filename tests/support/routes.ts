// Every method of every route, as the build found them.

import { manifest } from "../../_build/manifest.ts";
import { patternOf } from "../../host/router.ts";

export const ROUTES = Object.entries(manifest.routes)
  .filter(([file]) => !file.startsWith("_"))
  .flatMap(([file, { handler }]) =>
    Object.keys(handler as object).map((method) => ({ method, pattern: patternOf(file) }))
  );
