// The application, opened at a session.

import type { VNode } from "preact";
import { App } from "../components/pages/app.tsx";
import { type SessionData, SessionPage } from "../components/pages/session_page.tsx";
import type { Overview } from "../protocol/live.ts";

export type SessionProps = SessionData & { overview: Overview };

export default function Session({ overview, ...data }: SessionProps): VNode {
  return (
    <App overview={overview}>
      <SessionPage {...data} />
    </App>
  );
}
