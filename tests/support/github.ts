// A stand-in for GitHub on loopback. It executes GitHub's published schema, so a wrong field or argument fails.

import assert from "node:assert/strict";
import { join } from "node:path";
import which from "which";
import { Emitter } from "../../protocol/emitter.ts";
import { buildClientSchema, graphql, type IntrospectionQuery, published } from "../libraries/graphql.ts";
import type { Files, TestRepo } from "./repo.ts";
import type { Sandbox } from "./sandbox.ts";

export const GITHUB_HOST = "github.localhost";
const WEB = `http://${GITHUB_HOST}/acme/shop`;
const TOKEN = "made-up-token-for-tests";
const SCHEMA = buildClientSchema(published.json as IntrospectionQuery);

export interface Remark {
  author: string;
  body: string;
}

export interface StoredIssue extends Remark {
  number: number;
  title: string;
  comments: Remark[];
}

export interface StoredPull extends StoredIssue {
  branch: string;
  base: string;
  state: "OPEN" | "CLOSED" | "MERGED";
  draft: boolean;
  /** The owner of the fork that it comes from. */
  fork?: string;
  /** One with a `log` is a job of GitHub Actions, and one without is another service's status. */
  checks: { id: number; name: string; result: "SUCCESS" | "FAILURE" | "PENDING"; log?: string }[];
  threads: { path: string; line: number; resolved?: boolean; comments: Remark[] }[];
  reviews: (Remark & { state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" })[];
  autoMerge?: Input;
  merge?: { head: string; commit: string; method?: string };
}

interface Input extends Record<string, unknown> {
  pullRequestId: string;
  expectedHeadOid?: string;
  mergeMethod?: string;
}

export class TestGitHub implements AsyncDisposable {
  readonly issues: StoredIssue[] = [];
  readonly pulls: StoredPull[] = [];
  /** The name of each GraphQL operation that came, or the path of any other request. */
  readonly requests: string[] = [];
  readonly requested = new Emitter();
  /** Answers in the stand-in's place, unless it returns nothing. */
  intercept?: (request: string) => Response | void;
  /** The repository on the server, and a colleague's clone of it. */
  origin!: TestRepo;
  colleague!: TestRepo;
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (it) => this.#answer(it));

  /** Puts the real `gh` on the sandbox's PATH, and points it here. */
  constructor(sandbox: Sandbox) {
    const bin = join(sandbox.root, "gh-bin");
    Deno.mkdirSync(bin);
    Deno.symlinkSync(which.sync("gh"), join(bin, "gh"));
    Object.assign(sandbox.env, {
      PATH: `${bin}:${sandbox.env.PATH}`,
      GH_HOST: GITHUB_HOST,
      GH_TOKEN: TOKEN,
      HTTP_PROXY: `http://127.0.0.1:${this.#server.addr.port}`,
      // "localhost" would cover github.localhost too.
      NO_PROXY: "127.0.0.1",
    });
  }

  /** Makes `repo` a clone of acme/shop. Git itself goes to a bare repository, by `insteadOf`. */
  host(repo: TestRepo): void {
    this.colleague = repo.publish();
    this.origin = repo.at(repo.git("remote", "get-url", "origin"));
    repo.git("remote", "set-url", "origin", `${WEB}.git`);
    repo.git("config", `url.${this.origin.path}.insteadOf`, `${WEB}.git`);
  }

  addIssue(issue: Partial<StoredIssue>): StoredIssue {
    this.issues.push({ ...this.#blank(), ...issue });
    return this.issues.at(-1)!;
  }

  /** With `files`, the colleague first makes its commit, on its branch or in a fork. */
  addPull(pull: Partial<StoredPull> & { branch: string }, files?: Files): StoredPull {
    const lists = { checks: [], threads: [], reviews: [] };
    const stored: StoredPull = { ...this.#blank(), ...lists, base: "main", state: "OPEN", draft: false, ...pull };
    this.pulls.push(stored);
    if (files) this.#commit(stored.base, this.#refOf(stored), files);
    return stored;
  }

  /** Somebody else adds a commit to the pull request. */
  pushTo(pull: StoredPull, files: Files): string {
    return this.#commit(this.#refOf(pull), this.#refOf(pull), files);
  }

  /** Squashes it into its base, with `edits` on top, and deletes its branch. */
  squash(pull: StoredPull, edits: Files = {}): void {
    const head = this.headOf(pull);
    this.origin.git("update-ref", `refs/pull/${pull.number}/head`, head);
    this.colleague.git("fetch", "--quiet", "origin", `refs/pull/${pull.number}/head`);
    pull.merge = { head, commit: this.#commit(pull.base, `refs/heads/${pull.base}`, edits, head) };
    pull.state = "MERGED";
    if (!pull.fork) this.origin.git("update-ref", "-d", this.#refOf(pull));
  }

  headOf(pull: StoredPull): string {
    return pull.merge?.head ?? this.origin.git("rev-parse", this.#refOf(pull));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }

  #blank(): StoredIssue {
    return { number: this.issues.length + this.pulls.length + 1, title: "", body: "", author: "me", comments: [] };
  }

  #refOf({ fork, number, branch }: StoredPull): string {
    return fork ? `refs/pull/${number}/head` : `refs/heads/${branch}`;
  }

  #commit(from: string, to: string, files: Files, squashed?: string): string {
    const { colleague } = this;
    colleague.git("fetch", "--quiet", "origin", from);
    colleague.git("checkout", "--quiet", "--detach", "FETCH_HEAD");
    if (squashed) colleague.git("merge", "--quiet", "--squash", squashed);
    const commit = colleague.commit("A change made on GitHub", files);
    colleague.git("push", "--quiet", "origin", `HEAD:${to}`);
    return commit;
  }

  async #answer(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const { query = "", variables } = request.method === "POST" ? await request.json() : {} as Record<string, never>;
    const name = /^\s*(?:query|mutation) (\w+)/.exec(query)?.[1] ?? pathname;
    this.requests.push(name);
    this.requested.emit();
    const intercepted = this.intercept?.(name);
    if (intercepted) return intercepted;

    const [, kind, job] = /^\/(repos\/acme\/shop\/actions\/jobs|storage)\/(\d+)\/logs$/.exec(pathname) ?? [];
    const log = this.pulls.flatMap(({ checks }) => checks).find(({ id }) => String(id) === job)?.log;
    if (kind === "storage" && log) return new Response(log);
    if (!request.headers.get("authorization")?.endsWith(TOKEN)) {
      return Response.json({ message: "Bad credentials" }, { status: 401 });
    }
    if (log) return Response.redirect(`http://storage.${GITHUB_HOST}/storage/${job}/logs`);
    if (pathname !== "/graphql") return Response.json({ message: "Not Found" }, { status: 404 });
    const result = await graphql({ schema: SCHEMA, source: query, variableValues: variables, rootValue: this.#root() });
    const errors = result.errors?.map((it) => ({ ...it.toJSON(), type: it.extensions.type }));
    return Response.json({ data: result.data, errors });
  }

  #root(): object {
    const changing = (change: (pull: StoredPull, input: Input) => void) => ({ input }: { input: Input }) => {
      const pull = this.pulls.find(({ number }) => `PR_${number}` === input.pullRequestId)!;
      assert(pull.state === "OPEN", "Pull Request is not mergeable");
      const isMoved = input.expectedHeadOid && input.expectedHeadOid !== this.headOf(pull);
      assert(!isMoved, "Head branch was modified. Review and try the merge again.");
      change(pull, input);
      return { pullRequest: this.#pull(pull) };
    };
    return {
      repository: ({ owner, name }: Record<string, string>) =>
        `${owner}/${name}` === "acme/shop" ? this.#repository() : notFound(`a Repository with the name '${name}'`),
      createPullRequest: ({ input }: { input: Record<"title" | "body" | "headRefName" | "baseRefName", string> }) => {
        const { headRefName, baseRefName: base, ...rest } = input;
        const [branch, fork] = headRefName.split(":").reverse() as [string, string?];
        const isOpen = this.pulls.some((it) => it.branch === branch && it.fork === fork && it.state === "OPEN");
        assert(!isOpen, `A pull request already exists for acme:${branch}.`);
        return { pullRequest: this.#pull(this.addPull({ ...rest, branch, base, fork })) };
      },
      mergePullRequest: changing((pull, { mergeMethod }) => {
        assert(pull.checks.every(({ result }) => result === "SUCCESS"), "Required status checks have not succeeded.");
        this.squash(pull);
        pull.merge!.method = mergeMethod;
      }),
      enablePullRequestAutoMerge: changing((pull, input) => pull.autoMerge = input),
      disablePullRequestAutoMerge: changing((pull) => pull.autoMerge = undefined),
      markPullRequestReadyForReview: changing((pull) => pull.draft = false),
    };
  }

  #repository(): object {
    const pullRequest = ({ number }: { number: number }) =>
      this.#pull(this.pulls.find((it) => it.number === number) ?? notFound(`a PullRequest with the number ${number}`));
    return {
      id: "R_1",
      ...{ squashMergeAllowed: true, mergeCommitAllowed: true, rebaseMergeAllowed: false, autoMergeAllowed: true },
      pullRequest,
      pullRequests: (args: Page & { headRefName: string; states: string[] }) => {
        const found = this.pulls.filter(({ branch, state }) =>
          branch === args.headRefName && args.states.includes(state)
        );
        return connection(found.map((it) => this.#pull(it)))(args);
      },
      issueOrPullRequest: (args: { number: number }) => {
        const issue = this.issues.find(({ number }) => number === args.number);
        return issue ? issueNode(issue) : pullRequest(args);
      },
    };
  }

  #pull(pull: StoredPull): object {
    const { number, checks, threads, reviews, fork } = pull;
    const state = ["FAILURE", "PENDING", "SUCCESS"].find((it) => checks.some(({ result }) => result === it));
    const statusCheckRollup = state && { state, contexts: connection(checks.map(checkNode)) };
    return {
      ...issueNode(pull),
      __typename: "PullRequest",
      id: `PR_${number}`,
      url: `${WEB}/pull/${number}`,
      state: pull.state,
      isDraft: pull.draft,
      headRefName: pull.branch,
      headRefOid: () => this.headOf(pull),
      baseRefName: pull.base,
      isCrossRepository: fork !== undefined,
      headRepositoryOwner: { __typename: "User", login: fork ?? "acme" },
      mergeable: "MERGEABLE",
      mergeCommit: pull.merge && { oid: pull.merge.commit },
      autoMergeRequest: pull.autoMerge && { mergeMethod: pull.autoMerge.mergeMethod },
      reviewDecision: reviews.findLast(({ state }) => state !== "COMMENTED")?.state,
      commits: connection([{ commit: { statusCheckRollup } }]),
      reviews: connection(reviews.map((it, at) => ({ ...remarkNode(it, `review_${number}_${at}`), state: it.state }))),
      reviewThreads: connection(threads.map(({ resolved = false, comments, ...place }, at) => ({
        ...place,
        isResolved: resolved,
        isOutdated: false,
        comments: connection(comments.map((it, index) => remarkNode(it, `comment_${number}_${at}_${index}`))),
      }))),
    };
  }
}

interface Page {
  first?: number;
  last?: number;
}

function connection(all: object[]): (page: Page) => object {
  return ({ first, last }) => {
    assert((first ?? last ?? Infinity) <= 100, "You must provide a `first` or `last` value of at most 100.");
    return { nodes: first ? all.slice(0, first) : all.slice(-last!), totalCount: all.length };
  };
}

function remarkNode({ author, body }: Remark, id: string): object {
  const by = { author: { __typename: "User", login: author }, viewerDidAuthor: author === "me" };
  return { id, body, url: `${WEB}#${id}`, state: "SUBMITTED", ...by };
}

function issueNode({ number, title, comments, ...remark }: StoredIssue): object {
  return {
    ...remarkNode(remark, `I_${number}`),
    ...{ __typename: "Issue", number, title, url: `${WEB}/issues/${number}` },
    comments: connection(comments.map((it, at) => remarkNode(it, `IC_${number}_${at}`))),
  };
}

function checkNode({ id, name, result, log }: StoredPull["checks"][number]): object {
  if (log === undefined) {
    const said = { description: `${name} says ${result}`, targetUrl: `http://ci.localhost/${id}` };
    return { __typename: "StatusContext", id: `SC_${id}`, context: name, state: result, ...said };
  }
  const conclusion = result === "PENDING" ? null : result;
  const detailsUrl = `${WEB}/actions/runs/1/job/${id}`;
  return { __typename: "CheckRun", id: `CR_${id}`, databaseId: id, name, conclusion, detailsUrl };
}

function notFound(what: string): never {
  throw Object.assign(new Error(`Could not resolve to ${what}.`), { extensions: { type: "NOT_FOUND" } });
}
