// A pull request's title and body, drafted from the task and the repository's template.

import { subjects } from "../git/commits.ts";
import { encode } from "../git/encoding.ts";
import { type Git, records } from "../git/run.ts";
import { landedTips } from "../repos/standing.ts";
import type { Dependencies } from "../worktrees/dependencies.ts";
import type { Inspection } from "../worktrees/worktrees.ts";
import { isSameProject, type Project } from "./projects.ts";
import { ownWords } from "./quoting.ts";

const MAX_TITLE_CHARS = 72;
const MAX_PROMPT_CHARS = 2000;
const MAX_TEMPLATE_BYTES = 32 * 1024;
/** In the order in which GitHub looks. */
const TEMPLATE_FOLDERS = [".github/", "", "docs/"];
const TEMPLATE = /^pull_request_template(\.md|\.txt)?$/i;

export async function draftText(
  { worktrees, worktreeSessions }: Dependencies,
  { git, worktree, reading }: Inspection,
  project: Project,
  firstPrompt = "",
): Promise<{ title: string; body: string }> {
  const commits = reading.ahead > 0 ? await subjects(git, reading.head, landedTips(reading)) : [];
  const prompt = ownWords(firstPrompt).slice(0, MAX_PROMPT_CHARS).toWellFormed();
  const { issue } = worktrees.records.get(worktree.id) ?? {};
  const elsewhere = issue && !isSameProject(issue.project, project) && issue.project;
  const titles = [
    commits.length === 1 && worktree.changedFiles === 0 && commits[0],
    issue?.title,
    worktreeSessions.agentIn(worktree.id)?.title,
    prompt.split("\n")[0]?.slice(0, MAX_TITLE_CHARS).toWellFormed(),
    commits[0],
    worktree.branch,
  ];
  const paragraphs = [
    prompt,
    commits.length > 1 && commits.map((subject) => `- ${subject}`).join("\n"),
    issue && `Closes ${elsewhere ? `${elsewhere.owner}/${elsewhere.name}` : ""}#${issue.number}`,
    await readTemplate(git, reading.base.refs.find(({ remote }) => remote)?.commit ?? reading.base.tips[0]),
  ];
  return { title: titles.find(Boolean) || "", body: paragraphs.filter(Boolean).join("\n\n") };
}

/** As GitHub has it: in the base, not in the worktree. A folder of several templates has no default. */
export async function readTemplate(git: Git, commit: string | undefined): Promise<string> {
  if (!commit) return "";
  const listing = await git.run([
    "ls-tree",
    "-z",
    "--full-tree",
    commit,
    "--",
    ...TEMPLATE_FOLDERS.map((it) => it || "."),
  ]);
  const files = records(listing).flatMap((entry) => {
    const [, id, path] = /^100\d+ blob (\w+)\t(.*)/s.exec(entry) ?? [];
    return id && path ? [{ id, path }] : [];
  });
  const [template] = TEMPLATE_FOLDERS.flatMap((folder) =>
    files.filter(({ path }) => path.startsWith(folder) && TEMPLATE.test(path.slice(folder.length)))
  );
  if (!template) return "";
  const bytes = encode(await git.run(["cat-file", "blob", template.id], { maxBytes: MAX_TEMPLATE_BYTES }));
  const text = new TextDecoder().decode(bytes.subarray(0, MAX_TEMPLATE_BYTES), { stream: true });
  if (text.includes("\0")) return `<!-- ${template.path} was left out, because it is not saved as UTF-8. -->`;
  return text.replace(/\r\n?/g, "\n").trim();
}
