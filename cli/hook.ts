// `arboretum hook [session] [--resent]`: what `<data-dir>/hook` runs, from inside the data directory, where there is
// no curl or curl got no reply.

import { connect } from "./control.ts";

export async function runHook([session = "", flag]: string[]): Promise<void> {
  // Read first, so that Claude is never left writing to a closed pipe.
  const event = await new Response(Deno.stdin.readable).blob();
  const post = async (resent: boolean): Promise<void> => {
    const api = await connect(".");
    console.log(
      JSON.stringify(await api.post(`/hook?${new URLSearchParams({ session, resent: `${resent}` })}`, event)),
    );
  };
  try {
    await post(flag === "--resent");
  } catch (error) {
    if (session) throw error;
    const { resendWhileAsked } = await import("./hook_resend.ts");
    await resendWhileAsked(await event.text(), () => post(true));
  }
}
