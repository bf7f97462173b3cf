// The demo's scripted model, which here also remembers what it was asked.

import { ScriptedModel as DemoModel } from "../../cli/demo/scripted_model.ts";
import type { ModelRequest } from "../../cli/demo/scripts.ts";
import { until } from "./until.ts";

export { TITLE } from "../../cli/demo/scripted_model.ts";
export type { ModelRequest };
export * from "../../cli/demo/scripts.ts";

export class ScriptedModel extends DemoModel {
  readonly requests: ModelRequest[] = [];

  constructor(...options: ConstructorParameters<typeof DemoModel>) {
    super(...options);
    this.requested.on((request) => this.requests.push(request));
  }

  /** The first request, past or future, that `matches`: a function, or text that its prompt contains. */
  request(matches: string | ((request: ModelRequest) => boolean)): Promise<ModelRequest> {
    const test = typeof matches === "string" ? ({ prompt }: ModelRequest) => prompt.includes(matches) : matches;
    const seen = () => JSON.stringify(this.requests.map(({ prompt, results }) => [prompt.slice(0, 200), results]));
    return until(
      () => `the model request ${matches}, after ${seen()}`,
      this.requested,
      () => this.requests.find(test),
    );
  }
}
