// The page's way to the REST API. The cookie signs it in.

import { Api } from "../../protocol/rest.ts";
import { fetchPastDeadConnections } from "./connections.ts";

export const api: Api = new Api({ fetch: fetchPastDeadConnections });
