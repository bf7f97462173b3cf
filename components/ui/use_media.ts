// Whether a media query matches.

import { useLayoutEffect, useState } from "preact/hooks";

/** False on the server. */
export function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(false);
  useLayoutEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    setMatches(media.matches);
    return () => media.onchange = null;
  }, [query]);
  return matches;
}
