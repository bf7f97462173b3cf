import { define, type Handlers, type Page } from "../host/define.ts";
import Login from "../islands/login.tsx";

/** Only a path of this site: `//host` and `/\host` lead to another. */
function localPath(next: string, base: URL): string {
  const url = URL.parse(next, base);
  const path = url?.origin === base.origin ? url.pathname + url.search : "/";
  return /^\/(\/|login)/.test(path) ? "/" : path;
}

export const handler: Handlers<string> = define.handlers({
  GET: ({ url }) => ({ data: localPath(url.searchParams.get("next") ?? "/", url) }),
});

const page: Page<string> = define.page(({ data }) => <Login next={data} />);
export default page;
