import { define, type Handlers, type Page } from "../../host/define.ts";
import Attempts, { type AttemptsProps } from "../../islands/attempts.tsx";

export const handler: Handlers<AttemptsProps> = define.handlers({
  GET: ({ params, state }) => ({ data: { overview: state.daemon.overview(), group: params.id } }),
});

const page: Page<AttemptsProps> = define.page(({ data }) => <Attempts {...data} />);
export default page;
