// The ignored files of the main checkout that an application is likely to need in a worktree too.

import { type Git, records } from "../../git/run.ts";

const LOCAL_CONFIG =
  /(^|\/)(\.env(\.[\w.-]+)?|\.envrc|\.dev\.vars|\.npmrc|local\.properties|local_settings\.py|config\/master\.key)$/;
/** A task has no need of production's secrets, or of an editor's leftovers. */
const UNWANTED = /\.env.*\.(prod|production|staging|bak|backup|old|orig|swp)\b/;
const MAX_FILES = 20;

/** As lines of a `.gitignore`, each of which names one file. */
export async function localConfigFiles(git: Git): Promise<string[]> {
  // With `--directory`, an ignored folder such as node_modules is one entry, and is not walked.
  const ignored = await git.run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  return records(ignored).filter((path) => LOCAL_CONFIG.test(path) && !UNWANTED.test(path) && !/\p{Cc}/u.test(path))
    .slice(0, MAX_FILES).map((path) => `/${path.replace(/[\\*?[]/g, "\\$&")}`);
}
