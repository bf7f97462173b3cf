import * as v from "valibot";
import { Git } from "../../../../../core/git/run.ts";
import { define, type Handlers } from "../../../../../host/define.ts";
import { readQuery } from "../../../../(_http)/body.ts";
import { Name } from "../../../../(_http)/fields.ts";

const Blank = v.optional(Name, "");
const Query = v.object({ q: Blank, sessionId: Blank, repoId: Blank, base: Blank, folder: Blank });

export const handler: Handlers = define.handlers({
  async GET({ url, params, state: { daemon: { sessions, repos, fileSearch, options } } }) {
    const { q, sessionId, repoId, base, folder } = readQuery(url, Query);
    const repo = sessionId ? undefined : repos.tracker(repoId);
    const paths = repo
      ? await fileSearch.inBranch(repo.git, { base: base.trim() || repo.record.settings.defaultBranch, folder }, q)
      : await fileSearch.onDisk(new Git(sessions.get(sessionId).cwd, options.env), q);
    return Response.json({
      items: paths.map((path) => ({ path, mention: sessions.catalog.mention(params.id, path) })),
    });
  },
});
