// What counts as a match in a search of the history. The index, the list and the pages' highlights all follow it.

export type Span = [start: number, end: number];

/** A query with more words is slow to answer, and its first ones are precise enough. */
const MAX_TERMS = 24;
/** Accents, Hebrew and Arabic vowel signs, invisible characters, apostrophes, and the commas of a number. */
const IGNORED =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\p{Default_Ignorable_Code_Point}|['‘’ʼ]|(?<=\d),(?=\d{3}(?!\d))/gu;
/** Letters whose accent Unicode does not take apart. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
/** These are written without spaces, or in very short words, so each character counts as a word. */
const OWN_WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/gu;
const PUNCTUATION = /[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]+/gu;

/** Lower case, without accents, and with one space for each run of punctuation: `“Café/Menu”` is `cafe menu`. */
export function fold(text: string): string {
  if (/^[a-z0-9]*$/.test(text)) return text;
  return text.normalize("NFKD").toLowerCase().replace(IGNORED, "").normalize()
    .replace(NOT_PLAIN, (letter) => PLAIN[letter]!).replace(OWN_WORD, " $& ").replace(PUNCTUATION, " ").trim();
}

/** The folded words of a query, longest first. */
export function termsOf(query: string): string[] {
  const terms = query.split(/[\s，、]|,(?!\d{3}(?!\d))/).map(fold).filter(Boolean);
  return [...new Set(terms)].slice(0, MAX_TERMS).sort((a, b) => b.length - a.length);
}

/**
 * A term is found where one of these occurs in a folded word that has a space on each side. One character has to
 * stand alone, and two have to start or end a word, since they would match nearly anything.
 */
export function needlesOf(term: string): string[] {
  const { length } = [...term];
  return length > 2 ? [term] : length === 2 ? [` ${term}`, `${term} `] : [` ${term} `];
}

/** Each place where one of `terms` occurs in `text`, in the order of its words. */
export function* findTerms(text: string, terms: string[]): Generator<{ term: string; span: Span }> {
  const needles = terms.map((term) => ({ term, needles: needlesOf(term) }));
  const misses = new Set<string>();
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (misses.has(word)) continue;
    const folded = ` ${fold(word)} `;
    const found = needles.filter(({ needles }) => needles.some((needle) => folded.includes(needle)));
    if (found.length === 0) misses.add(word);
    for (const { term } of found) {
      const [start, end] = spanIn(word, term);
      yield { term, span: [index + start, index + end] };
    }
  }
}

/** Folding changes lengths, so the ends are found by trying ever shorter parts of the word. */
function spanIn(word: string, term: string): Span {
  const holds = (start: number, end: number): boolean => fold(word.slice(start, end)).includes(term);
  const end = firstWhere(word.length, (end) => holds(0, end));
  const start = firstWhere(end, (start) => !holds(start + 1, end));
  return [start, end + /^\p{M}*/u.exec(word.slice(end))![0].length];
}

/** The least number up to `limit` that passes, given that every larger one passes too. */
function firstWhere(limit: number, passes: (value: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
