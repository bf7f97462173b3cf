// The application, opened at the dashboard.

import type { VNode } from "preact";
import { App } from "../components/pages/app.tsx";
import { type DashboardData, DashboardPage } from "../components/pages/dashboard_page.tsx";
import type { Overview } from "../protocol/live.ts";

export type DashboardProps = DashboardData & { overview: Overview };

export default function Dashboard({ overview, ...data }: DashboardProps): VNode {
  return (
    <App overview={overview}>
      <DashboardPage {...data} />
    </App>
  );
}
