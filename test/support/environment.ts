import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// No test may read or write the developer's own git or Jefe settings.
const sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'jefe-test-')));
writeFileSync(join(sandbox, 'gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
Object.assign(process.env, {
  JEFE_TEST_SANDBOX: sandbox,
  JEFE_HOME: join(sandbox, 'home'),
  GIT_CONFIG_GLOBAL: join(sandbox, 'gitconfig'),
  JEFE_NO_DESKTOP: '1',
  GIT_CONFIG_NOSYSTEM: '1',
});

export function removeSandbox() {
  rmSync(sandbox, { recursive: true, force: true, maxRetries: 3 });
}
