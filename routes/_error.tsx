import { TreePine } from "lucide-preact";
import { Button } from "../components/ui/button.tsx";
import { Empty } from "../components/ui/notice.tsx";
import { messageOf, Refusal } from "../core/platform/refusal.ts";
import { define, type HandlerResult, type Page, type RouteContext } from "../host/define.ts";
import type { ErrorBody } from "../protocol/rest.ts";
import { isForProgram, refusalResponse, STATUS } from "./(_http)/errors.ts";

export function handler({ error, url, route, state }: RouteContext): HandlerResult<string> {
  if (!route && !isForProgram(url)) return { data: `There is no page at ${url.pathname}`, status: 404 };
  if (error instanceof Refusal) {
    return isForProgram(url) ? refusalResponse(error) : { data: error.message, status: STATUS[error.kind] };
  }
  state.daemon.log.record("request.failed", { route, error: error instanceof Error ? error.stack : String(error) });
  const message = `Arboretum failed: ${messageOf(error)}`;
  const body: ErrorBody = { error: { code: "internal", message } };
  return isForProgram(url) ? Response.json(body, { status: 500 }) : { data: message, status: 500 };
}

const page: Page<string> = define.page(({ data }) => (
  <main class="flex min-h-dvh">
    <h1 class="sr-only">Error</h1>
    <Empty icon={TreePine} title="This page cannot be shown" hint={data}>
      <Button href="/" variant="primary">Go to the dashboard</Button>
    </Empty>
  </main>
));
export default page;
