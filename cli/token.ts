// `arboretum token`

import { Command } from "commander";
import { connect } from "./control.ts";
import { dataDirOption } from "./directories.ts";

export function tokenCommand(): Command {
  return new Command("token")
    .description("replace the sign-in token, and print the new one")
    .addOption(dataDirOption())
    .action(async ({ dataDir }: { dataDir: string }) => {
      const api = await connect(dataDir);
      const { token } = await api.post<{ token: string }>("/auth/token");
      console.log(`Token: ${token}`);
    });
}
