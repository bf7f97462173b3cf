// Answers one dialog with keys.

import { Refusal } from "../../../platform/refusal.ts";
import { type Choice, staleDialog } from "../../adapter.ts";
import { KEYS } from "../../screen/keys.ts";
import type { MenuDriver } from "../../screen/menu_driver.ts";
import type { CodexMenu } from "../screen/menu.ts";
import { DENY, optionOf, QUIT } from "./content.ts";

/** Returns once the deciding key has been pressed. */
export async function answerByKeys(menu: MenuDriver<CodexMenu>, { option, answers }: Choice): Promise<void> {
  const decide = async (shown: CodexMenu, key: string): Promise<void> => menu.send(shown, key, await menu.pause());
  const shown = await menu.see();
  if (shown.kind === "unknown" && option) return await decide(shown, KEYS[option.id as keyof typeof KEYS]);
  if (option?.id === DENY.id) return await decide(shown, KEYS.escape);
  if (option?.id === QUIT.id) return await decide(shown, KEYS.ctrlC);

  const [label] = [...answers?.values() ?? []].flat();
  const rowIn = (now: CodexMenu) =>
    now.rows.find((row) => option ? optionOf(now, row).id === option.id : row.head === label);
  if (rowIn(shown)) return await decide(await menu.moveTo(rowIn), KEYS.enter);
  if (option) throw staleDialog("that option is no longer on screen");
  throw new Refusal("invalid", "Cannot answer in your own words from here. Pick an option, or answer in the terminal");
}
