import { define, type Handlers } from "../../../../../../../host/define.ts";
import { previewLink } from "../../../../../../(_http)/preview.ts";

export const handler: Handlers = define.handlers({ POST: previewLink });
