// The efforts that can be chosen along with a model.

import { type AgentModel, findModel } from "../../protocol/controls.ts";

/** For a model that is not known, such as the user's default, those of any. */
export function effortsOf(models: AgentModel[], model: string | undefined): { id: string; name: string }[] {
  const levels = findModel(models, model)?.efforts ?? [...new Set(models.flatMap(({ efforts }) => efforts))];
  return levels.map((id) => ({ id, name: id.replace(/^x(?=high)/, "extra ").replace(/^./, (it) => it.toUpperCase()) }));
}
