import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Secret, Span } from './secret.ts';

/**
 * The rules of secretlint's recommended preset, each with a prefilter: text that every match of the rule contains.
 * A rule runs only where its prefilter appears.
 */
export const PRESET_RULES: Record<string, { kind: string; prefilter: RegExp }> = {
  '1password': { kind: '1Password token', prefilter: /ops_ey/ },
  anthropic: { kind: 'Anthropic key', prefilter: /sk-ant-/ },
  basicauth: { kind: 'password in a URL', prefilter: /:\/\/[\w-]+:[\w-]+@/ },
  cloudflare: { kind: 'Cloudflare token', prefilter: /cf(?:k|ut|at)_/ },
  'database-connection-string': { kind: 'password in a URL', prefilter: /:\/\/[^:/\s]{1,100}:[^@/\s]{1,200}@/ },
  databricks: { kind: 'Databricks token', prefilter: /dapi[\da-fA-F]{8}/ },
  docker: { kind: 'Docker token', prefilter: /dckr_pat_/ },
  figma: { kind: 'Figma token', prefilter: /figd_/ },
  github: { kind: 'GitHub token', prefilter: /gh[pousr]_\w|github_pat_/ },
  gitlab: { kind: 'GitLab token', prefilter: /glpat-/ },
  grafana: { kind: 'Grafana token', prefilter: /glc_|glsa_/ },
  groq: { kind: 'Groq key', prefilter: /gsk_/ },
  'hashicorp-vault': { kind: 'Vault token', prefilter: /hv[sbr]\./ },
  huggingface: { kind: 'Hugging Face token', prefilter: /hf_[a-zA-Z]{34}/ },
  linear: { kind: 'Linear key', prefilter: /lin_api_/ },
  notion: { kind: 'Notion token', prefilter: /ntn_\d/ },
  npm: { kind: 'npm token', prefilter: /npm_\w{36}/ },
  openai: { kind: 'OpenAI key', prefilter: /T3BlbkFJ/ },
  sendgrid: { kind: 'SendGrid key', prefilter: /SG\.\w/ },
  shopify: { kind: 'Shopify token', prefilter: /shp(?:pa|ca|at|ss)_/ },
  slack: { kind: 'Slack token', prefilter: /xox[bpaor]-|xapp-|hooks\.slack\./ },
  stripe: { kind: 'Stripe key', prefilter: /[sr]k_(?:live|test)_/ },
  tailscale: { kind: 'Tailscale key', prefilter: /tskey-/ },
  vercel: { kind: 'Vercel token', prefilter: /vc[piark]_/ },
};

/**
 * `filter-comments` would let an agent waive its own finding with a comment. The others report a range that is not
 * the secret's, or need the whole file; patterns.ts and private-keys.ts find what they would.
 */
export const UNUSED_RULES = ['filter-comments', 'aws', 'gcp', 'privatekey'];

export const RULE_PREFIX = '@secretlint/secretlint-rule-';

/** Matches the placeholder passwords of URLs in documentation. */
const SAMPLE_PASSWORD = /^(?:(?:my|your)[_-]?)?(?:pass(?:word|wd)?|secret|token|example|changeme)$/i;

/**
 * Returns the ranges that the rule `name` reports in `content`. secretlint's own runner is asynchronous, and the journal
 * masks events synchronously. The rules in `PRESET_RULES` are synchronous, and use only these members.
 */
function runRule(name: string, content: string): Span[] {
  const ranges: Span[] = [];
  const context = { createTranslator: () => () => '', report: ({ range }: { range: Span }) => ranges.push(range) };
  const rule = rules.find(({ meta }) => meta.id === RULE_PREFIX + name);
  const source = { content, filePath: 'text', ext: '' } as SecretLintSourceCode;
  void rule?.create(context as unknown as SecretLintRuleContext, {}).file?.(source);
  return ranges;
}

/** The rules for URLs report all up to the next space, of which only the password is secret. */
function findPasswordSpan(text: string, [start, end]: Span): Span {
  const password = /:\/\/[^:/]+:([^@/]+)@/d.exec(text.slice(start, end))?.indices?.[1];
  return password ? [start + password[0], start + password[1]] : [start, end];
}

export function findWithPreset(text: string): Secret[] {
  return Object.entries(PRESET_RULES)
    .filter(([, { prefilter }]) => prefilter.test(text))
    .flatMap(([name, { kind }]) =>
      runRule(name, text)
        .map((range) => findPasswordSpan(text, range))
        .filter((span) => !SAMPLE_PASSWORD.test(text.slice(...span)))
        .map((span) => ({ kind, spans: [span] })),
    );
}
