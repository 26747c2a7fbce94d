import type { Secret } from './secret.ts';

interface Pattern {
  kind: string;
  /** Its one group is the secret. */
  pattern: RegExp;
  /** A fast pattern that matches every text in which `pattern` does. */
  prefilter: RegExp;
}

/** Formats that secretlint's preset does not detect. */
export const PATTERNS: Pattern[] = [
  { kind: 'AWS access key id', prefilter: /A[KS]IA[A-Z\d]/, pattern: /\b(A[KS]IA[A-Z\d]{16})\b/dg },
  {
    kind: 'AWS secret key',
    prefilter: /(?:ecret|ECRET)[_. -]?[aAkK]|(?:aws|AWS)[_.-]?[sS]/,
    pattern:
      /(?:secret[_. -]?access[_. -]?key|aws[_.-]?secret(?:[_.-]?key)?)[\\"' \t]{0,40}(?:=>|[:=, ])[\\"' \t]{0,40}([a-z\d/+]{40})(?![a-z\d/+])/dgi,
  },
  {
    kind: 'AWS secret key',
    prefilter: /A[KS]IA[A-Z\d]/,
    pattern: /\bA[KS]IA[A-Z\d]{16}["',:; \t]{1,8}([A-Za-z\d/+]{40})(?![\w/+])/dg,
  },
  { kind: 'Anthropic key', prefilter: /sk-ant-/, pattern: /\b(sk-ant-[a-z]{2,8}\d\d-[\w-]{32,400})/dg },
  { kind: 'OpenAI key', prefilter: /sk-[a-z]+-\w/, pattern: /\b(sk-(?:proj|svcacct|admin)-[\w-]{40,400})/dg },
  { kind: 'OpenRouter key', prefilter: /sk-or-/, pattern: /\b(sk-or-v\d-[a-f\d]{64})/dg },
  { kind: 'model provider key', prefilter: /sk-\w{32}/, pattern: /(?<![\w-])(sk-[A-Za-z\d]{32,64})(?![\w-])/dg },
  { kind: 'xAI key', prefilter: /xai-/, pattern: /\b(xai-[A-Za-z\d]{60,120})/dg },
  { kind: 'Perplexity key', prefilter: /pplx-/, pattern: /\b(pplx-[A-Za-z\d]{40,64})/dg },
  { kind: 'Google API key', prefilter: /AIza/, pattern: /\b(AIza[\w-]{35})(?![\w-])/dg },
  { kind: 'Google OAuth secret', prefilter: /GOCSPX-|ya29\./, pattern: /\b(GOCSPX-[\w-]{28}|ya29\.[\w.-]{50,2000})/dg },
  { kind: 'Stripe webhook secret', prefilter: /whsec_/, pattern: /\b(whsec_[A-Za-z\d]{32,64})/dg },
  { kind: 'PyPI token', prefilter: /pypi-AgE/, pattern: /\b(pypi-AgE[\w-]{50,1000})/dg },
  { kind: 'npm token', prefilter: /_authToken/, pattern: /_authToken ?= ?"?([\w+/=.-]{20,2000})/dg },
  { kind: 'Azure storage key', prefilter: /AccountKey=/, pattern: /AccountKey=([A-Za-z\d+/]{86}==)/dg },
  {
    kind: 'password in a URL',
    prefilter: /:\/\/[^:/\s]{0,100}:[^@/\s]{1,200}@/,
    pattern:
      /:\/\/[^:/\s"'`]{0,100}:([^@/\s"'`${}<>[\]()]{8,200})@(?!localhost|127\.|(?:[\w-]+\.)?example\b)[\w-]+\./dg,
  },
];

/** Matches placeholders from documentation. */
const PLACEHOLDER = /example|password|placeholder|your[_-]|changeme|x{6}|\*{3}|0{12}/i;

/** A random value has digits or both cases; a word or the name of a variable has neither. */
function isPlaceholder(value: string): boolean {
  const isName = /^(?:[a-z_-]+|[A-Z%]+(?:_[A-Z%]+)+|%\w+%)$/.test(value);
  return isName || PLACEHOLDER.test(value);
}

export function findWithPatterns(text: string): Secret[] {
  return PATTERNS.filter(({ prefilter }) => prefilter.test(text)).flatMap(({ kind, pattern }) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const span = match.indices?.[1];
      return span && !isPlaceholder(text.slice(...span)) ? [{ kind, spans: [span] }] : [];
    }),
  );
}
