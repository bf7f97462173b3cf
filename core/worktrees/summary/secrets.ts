// Guesses whether a file or a line holds a credential. It answers only yes or no, so nothing can quote one.

const SECRET_FILE = /(^|\/)(\.env(\.[\w.-]+)?|id_(rsa|dsa|ecdsa|ed25519)|\.netrc|\.pgpass)$|\.(p12|pfx|jks|keystore)$/;
const TEMPLATE_FILE = /\.(example|sample|template|dist|defaults)$/;

/** Credentials whose issuers gave them a shape of their own. */
const KNOWN_SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\b(gh[pousr]_|github_pat_|glpat-|npm_|hf_)[A-Za-z0-9]{20}/,
  /\bsk-(ant-|proj-)[\w-]{20}|\bsk-[A-Za-z0-9]{32}|\b[sr]k_live_\w{16}/,
  /\bxox[abprs]-[\w-]{10}|\bAIza[\w-]{35}/,
  /\beyJ[\w-]{10,200}\.eyJ[\w-]{10}/,
];
/** Each captures a value that is a secret unless it is a placeholder. */
const NAMED_VALUES = [
  /(?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)\w{0,20}["']?\s{0,3}(?::=|=>|[:=])\s{0,3}["']([^"'\s]{12,200})["']/i,
  /(?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)\w{0,20} ?[:=] ?([\w+/=-]{16,200})$/i,
  /:\/\/[^\s:/@]{1,64}:([^\s:/@]{8,200})@/,
];
const PLACEHOLDER = /example|placeholder|change.?me|your[_-]|xxxx|[<{$]/i;

export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && !TEMPLATE_FILE.test(path);
}

export function looksSecret(line: string): boolean {
  return KNOWN_SHAPES.some((shape) => shape.test(line)) || NAMED_VALUES.some((pattern) => {
    const [, value = ""] = pattern.exec(line) ?? [];
    return /\d/.test(value) && /[a-z]/i.test(value) && !PLACEHOLDER.test(value);
  });
}
