// The page on which a forge opens a pull request.

/** `remoteUrl` is in any of git's forms, such as `git@host:path`. */
export function parseRemoteUrl(remoteUrl: string): URL | null {
  return URL.parse(remoteUrl.includes("://") ? remoteUrl : `ssh://${remoteUrl.replace(/:\/?/, "/")}`);
}

/** Null unless the host is a GitHub or a GitLab. */
export function pullRequestUrl(remoteUrl: string, branch: string, target: string): string | null {
  const url = parseRemoteUrl(remoteUrl);
  if (!url) return null;
  // Only a web address says anything about the web port. A name such as `github.com-work` is an alias of ssh's.
  const origin = /^https?:$/.test(url.protocol)
    ? url.origin
    : `https://${/(github|gitlab)\.com(?=$|-)/.exec(url.hostname)?.[0] ?? url.hostname}`;
  const project = origin + url.pathname.replace(/(\.git)?\/*$/, "");

  if (/\bgithub\.\w/.test(origin)) {
    const [from, to] = [target, branch].map((name) => name.split("/").map(encodeURIComponent).join("/"));
    return `${project}/compare/${from}...${to}?expand=1`;
  }
  if (!/\bgitlab\.\w/.test(origin)) return null;
  const query = new URLSearchParams({ "merge_request[source_branch]": branch, "merge_request[target_branch]": target });
  return `${project}/-/merge_requests/new?${query}`;
}
