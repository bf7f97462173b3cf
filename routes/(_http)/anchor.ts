// A commented line, as a request names it.

import * as v from "valibot";
import type { Anchor } from "../../protocol/changes.ts";
import { Name } from "./fields.ts";

const LineNumber = v.pipe(v.number(), v.integer(), v.minValue(1));

const Fields = v.object({
  path: Name,
  side: v.picklist(["old", "new"]),
  line: LineNumber,
  endLine: v.optional(LineNumber),
  quote: v.pipe(v.string(), v.maxLength(4096)),
  blob: v.optional(v.pipe(v.string(), v.regex(/^[0-9a-f]{12}$/, "it is not a blob from the diff"))),
  outdated: v.optional(v.boolean()),
});

export const AnchorBody: v.GenericSchema<Anchor> = v.pipe(
  Fields,
  v.forward(v.check(({ line, endLine = Infinity }) => endLine > line, 'it must come after "line"'), ["endLine"]),
);
