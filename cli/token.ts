// `arboretum token`

import { Command } from "commander";
import { connect } from "./control.ts";
import type { Settings } from "./settings.ts";

export function tokenCommand(): Command {
  return new Command("token")
    .description("replace the sign-in token, and print the new one")
    .action(async ({ dataDir }: Settings) => {
      const api = await connect(dataDir);
      const { token } = await api.post<{ token: string }>("/auth/token");
      console.log(`Token: ${token}`);
    });
}
