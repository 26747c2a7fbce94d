import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

const HOME_PATHS = [
  // SSH, signing and password stores
  '.ssh .gnupg .password-store .netrc .pgpass .my.cnf .vault-token .1password Library/Keychains',
  // Clouds and clusters
  '.aws .azure .kube .docker .oci .terraform.d/credentials.tfrc.json .terraformrc .pulumi/credentials.json .fly',
  '.boto .s3cfg .wrangler .databrickscfg',
  // Forges and registries
  '.git-credentials .git-credential-cache .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml',
  '.m2/settings-security.xml .gradle/gradle.properties .composer/auth.json .cache/huggingface/token',
  '.cache/huggingface/stored_tokens',
  // Agents
  '.claude .claude.json .codex .gemini .qwen .copilot .cursor',
  // Browser profiles and shell histories
  '.mozilla .bash_history .zsh_history',
].flatMap((line) => line.split(' '));

const CONFIG_PATHS = (
  'gcloud gh hub glab-cli tea git/credentials doctl rclone op sops containers/auth.json helm/registry .wrangler ' +
  'composer/auth.json pypoetry/auth.toml github-copilot opencode google-chrome chromium'
).split(' ');

const DATA_PATHS = ['keyrings', 'opencode', 'uv/credentials', 'com.vercel.cli'];

/** Variables that move one of those paths, or name another credential file. */
const PATH_VARIABLES = (
  'CLAUDE_CONFIG_DIR CODEX_HOME GH_CONFIG_DIR GNUPGHOME DOCKER_CONFIG KUBECONFIG CLOUDSDK_CONFIG AZURE_CONFIG_DIR ' +
  'AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE GOOGLE_APPLICATION_CREDENTIALS NETRC PGPASSFILE SSH_AUTH_SOCK'
).split(' ');

/** Returns the existing files and directories that contain the user's logins, and the targets of those that are links. */
export function listCredentialPaths(): string[] {
  const home = homedir();
  const { XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env;
  const paths = [
    ...HOME_PATHS.map((path) => join(home, path)),
    ...CONFIG_PATHS.map((path) => join(XDG_CONFIG_HOME || join(home, '.config'), path)),
    ...DATA_PATHS.map((path) => join(XDG_DATA_HOME || join(home, '.local', 'share'), path)),
    ...PATH_VARIABLES.flatMap((name) => process.env[name] ?? []).filter((path) => isAbsolute(path)),
  ].filter((path) => existsSync(path));
  return [...new Set(paths.flatMap((path) => [path, realpathSync(path)]))];
}

/** Returns the package managers' settings files, which name registries and may also contain their tokens. */
export function listRegistryConfigPaths(): string[] {
  const { npm_config_userconfig, NPM_CONFIG_USERCONFIG } = process.env;
  const paths = ['.npmrc', '.yarnrc', '.yarnrc.yml', '.config/pnpm/rc'].map((path) => join(homedir(), path));
  const existingPaths = [...paths, npm_config_userconfig ?? '', NPM_CONFIG_USERCONFIG ?? ''].filter(existsSync);
  return [...new Set(existingPaths.map((path) => realpathSync(path)))];
}

/** Removes the lines of a registry settings file that contain a login. */
export function removeRegistryLogins(text: string): string {
  return text.replace(/^.*(?:_auth|_password|npmAuth(?:Token|Ident)).*$/gim, '');
}
