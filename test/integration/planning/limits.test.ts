import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/util/limits.ts';
import { cliPath } from '#test/support/cli.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

const HEAP_MEGABYTES = 256;
const CPU_SECONDS = 10;

const filled = (unit: string, bytes = 12e6) => unit.repeat(bytes / unit.length);

test.skipIf(process.platform === 'win32').each([
  ['too many bytes', 'validate --plan', () => filled(' ', LIMITS.inputFileBytes + 1), 'larger than 32 MiB'],
  ['too much nesting', 'validate --plan', () => filled('[', 1e6), 'nested more than 64 levels'],
  ['too many values', 'validate --result', () => `[${filled('[],')}]`, 'more than 3,000,000 separators'],
  ['too many tasks', 'validate --plan', () => `{"tasks": [${filled('{},', 3e5)}]}`, 'the limit is 2,000'],
  ['too many lines', 'triage', () => filled('x\r'), 'more than 1,000,000 lines'],
  ['too many cells', 'triage', () => `Title${filled(',')}`, 'more than 3,000,000 separators'],
  ['too many items', 'triage', () => filled('- x\n', 8e5), 'more than 100000 items'],
  ['too long a line', 'triage', () => filled('- '), 'line 1: the text is over 50000 characters'],
])('a file with %s is rejected under a cap on memory and time', async (_, command, content, message) => {
  const file = join(makeTempDirectory(), 'input');
  writeFileSync(file, content());
  const jefe = [process.execPath, `--max-old-space-size=${HEAP_MEGABYTES}`, cliPath, ...command.split(' '), file];
  const { exitCode, stderr } = await execa('sh', ['-c', `ulimit -t ${CPU_SECONDS}; exec "$@"`, 'sh', ...jefe], {
    reject: false,
  });
  rmSync(file);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining(message) });
});
