// `arboretum hook [session]`: what `<data-dir>/hook` runs where there is no curl, from inside the data directory.

import { connect } from "./control.ts";

export async function runHook(session = ""): Promise<void> {
  // Read first, so that Claude is never left writing to a closed pipe.
  const event = await new Response(Deno.stdin.readable).blob();
  const api = await connect(".");
  console.log(JSON.stringify(await api.post(`/hook?${new URLSearchParams({ session })}`, event)));
}
