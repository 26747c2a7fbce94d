import { listChangedFiles } from '#electron/platform/git/diff.ts';
import { findTampering } from '#electron/gates/static/tamper.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { detectCommands } from '#electron/project/detection/commands.ts';
import type { Row } from './row.ts';

const row = (work: string, jefe: string, result: string): Row => ({
  work,
  baseline: '',
  jefe,
  result,
  target: '',
  met: null,
});

/**
 * Runs `tamper` on each commit, with the commands that are detected today, and counts the commits by reason.
 * JEFE_BENCH_REPO names another repository than this one.
 */
export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const root = process.env.JEFE_BENCH_REPO ?? packageRoot;
  const commands = Object.values((await detectCommands(root)).commands);
  const log = await readGitOutput(root, [
    'log',
    '--min-parents=1',
    '--no-merges',
    `-n${500 * scale}`,
    '--format=%H %P',
  ]);
  const commits = log.split('\n').filter(Boolean);
  const reasons = new Map<string, { commits: Set<string>; paths: Set<string> }>();
  for (const line of commits) {
    const [head = '', base = ''] = line.split(' ');
    const findings = await findTampering(root, { base, head }, await listChangedFiles(root, { base, head }), commands);
    for (const { message, path = '' } of findings) {
      const reason = message.replace(/: .*/s, '').replace(/"[^]*"/, '…');
      const seen = reasons.get(reason) ?? { commits: new Set(), paths: new Set() };
      reasons.set(reason, { commits: seen.commits.add(head), paths: seen.paths.add(path) });
    }
  }
  const flagged = new Set([...reasons.values()].flatMap((seen) => [...seen.commits])).size;
  const share = `${((100 * flagged) / commits.length).toFixed(1)}%`;
  return [
    row('commits that tamper flags', `${flagged} of ${commits.length}`, share),
    ...[...reasons]
      .sort(([, a], [, b]) => b.commits.size - a.commits.size)
      .map(([reason, seen]) => row(reason, String(seen.commits.size), [...seen.paths].slice(0, 3).join(', '))),
  ];
}
