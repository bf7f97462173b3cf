// The offline page's script: loads the page that was asked for as soon as the daemon answers.

import { API_PREFIX } from "../protocol/rest.ts";

const RETRY_MS = 1000;
const PATIENCE_MS = 4000;

async function retry(): Promise<void> {
  const response = await fetch(`${API_PREFIX}/auth/me`, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {});
  if (!response || response.status >= 500) setTimeout(retry, RETRY_MS);
  else if (location.pathname === "/offline.html") location.replace("/");
  else location.reload();
}

setTimeout(retry, RETRY_MS);
