// A commented line, as a request names it.

import * as v from "valibot";
import type { Anchor } from "../../protocol/changes.ts";
import { Name } from "./fields.ts";

export const AnchorBody: v.GenericSchema<Anchor> = v.object({
  path: Name,
  side: v.picklist(["old", "new"]),
  line: v.pipe(v.number(), v.integer(), v.minValue(1)),
  quote: v.pipe(v.string(), v.maxLength(4096)),
  blob: v.optional(v.pipe(v.string(), v.regex(/^[0-9a-f]{12}$/, "it is not a blob from the diff"))),
  outdated: v.optional(v.boolean()),
});
