import { extname } from "node:path";
import { define, type Handlers } from "../../../../host/define.ts";

export const handler: Handlers = define.handlers({
  async GET({ params, state }) {
    const path = state.daemon.images.path(params.id);
    return new Response(await Deno.readFile(path), { headers: { "content-type": `image/${extname(path).slice(1)}` } });
  },
});
