// Lists the sessions that wait for an answer: ARBORETUM_TOKEN=… deno run -NE waiting.ts [url]

import { Api, type List, makeVisible, type SessionSummary } from "@arboretum/daemon/client";

const api = new Api({ url: Deno.args[0] ?? "http://127.0.0.1:7317", token: Deno.env.get("ARBORETUM_TOKEN") });
const { items } = await api.get<List<SessionSummary>>("/sessions");
for (const { id, dialog } of items) {
  if (dialog) console.log(makeVisible(`${id}  ${dialog.title}: ${dialog.detail}`));
}
