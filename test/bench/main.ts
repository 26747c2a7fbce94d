import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { removeSandbox } from '#test/support/environment.ts';
import { runGit } from '#test/support/repository.ts';
import type { Row } from './row.ts';

const ALL = [
  'plan',
  'large-repository',
  'spread',
  'approve',
  'duplicates',
  'diff',
  'live',
  'history',
  'startup',
  'replay',
  'tamper-history',
];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { large: { type: 'boolean' } } });
const unknown = positionals.find((name) => !ALL.includes(name));
if (unknown) throw new Error(`There is no benchmark ${unknown}. Choose from ${ALL.join(', ')}.`);

const line = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${memory}, Node ${process.version}, ${runGit('.', 'version')}\n`,
);
line(['work', 'baseline', 'Jefe', 'result', 'target']);
line(['---', '---', '---', '---', '---']);
try {
  for (const name of positionals.length > 0 ? positionals : ALL) {
    const { runBenchmark } = await import(`./${name}.ts`);
    for (const { work, baseline, jefe, result, target, met } of (await runBenchmark(values.large ? 10 : 1)) as Row[]) {
      line([work, baseline, jefe, result, met === null ? '' : `${target}: ${met ? 'met' : 'MISSED'}`]);
      if (met === false) process.exitCode = 1;
    }
  }
} finally {
  removeSandbox();
}
