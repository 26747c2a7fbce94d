import { createHash } from 'node:crypto';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
export const ALPHANUMERIC = `${LETTERS}0123456789`;

/** Returns `length` pseudorandom characters of `alphabet`, deterministic for `seed`. */
export function generateRandomText(length: number, alphabet = ALPHANUMERIC, seed = '') {
  const bytes = createHash('shake256', { outputLength: length }).update(`${length} ${seed}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

const generateHex = (length: number) => generateRandomText(length, '0123456789abcdef');
const generateDigits = (length: number) => generateRandomText(length, '123456789');

/** Each has a real credential's shape. They are generated at run time, so that no file contains one. */
export const FAKE_SECRETS = {
  '1Password token': `ops_${Buffer.from(JSON.stringify({ secretKey: generateRandomText(123) })).toString('base64')}`,
  'Anthropic key': `sk-ant-api03-${generateRandomText(93)}AA`,
  'AWS access key id': `AKIA${generateRandomText(16, 'ABCDEFGHJK234567')}`,
  'Cloudflare token': `cfut_${generateRandomText(40)}${generateHex(8)}`,
  'Databricks token': `dapi${generateHex(32)}`,
  'Docker token': `dckr_pat_${generateRandomText(27)}`,
  'Figma token': `figd_${generateRandomText(40)}`,
  'GitHub token': `ghp_${generateRandomText(36)}`,
  'GitLab token': `glpat-${generateRandomText(20)}`,
  'Google API key': `AIza${generateRandomText(35)}`,
  'Google OAuth secret': `GOCSPX-${generateRandomText(28)}`,
  'Grafana token': `glsa_${generateRandomText(32)}_${generateHex(8)}`,
  'Groq key': `gsk_${generateRandomText(52)}`,
  'Hugging Face token': `hf_${generateRandomText(34, LETTERS)}`,
  'Linear key': `lin_api_${generateRandomText(40)}`,
  'model provider key': `sk-${generateHex(32)}`,
  'Notion token': `ntn_${generateDigits(11)}${generateRandomText(35)}`,
  'npm token': `npm_${generateRandomText(36)}`,
  'OpenAI key': `sk-proj-${generateRandomText(74)}T3Blbk${'FJ'}${generateRandomText(74, ALPHANUMERIC, 'end')}`,
  'OpenRouter key': `sk-or-v1-${generateHex(64)}`,
  'Perplexity key': `pplx-${generateRandomText(48)}`,
  'PyPI token': `pypi-AgE${generateRandomText(80)}`,
  'SendGrid key': `SG.${generateRandomText(22)}.${generateRandomText(43)}`,
  'Shopify token': `shpat_${generateHex(32)}`,
  'Slack token': `xoxb-${generateDigits(12)}-${generateDigits(13)}-${generateRandomText(24)}`,
  'Stripe key': `sk_live_${generateRandomText(24)}`,
  'Stripe webhook secret': `whsec_${generateRandomText(32)}`,
  'Tailscale key': `tskey-auth-${generateRandomText(12)}CNTRL-${generateRandomText(32)}`,
  'Vault token': `hvs.${generateRandomText(95)}`,
  'Vercel token': `vcp_${generateRandomText(56)}`,
  'xAI key': `xai-${generateRandomText(80)}`,
};

export const TOKEN = FAKE_SECRETS['GitHub token'];
