import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { parseRunTags } from './run-tags.ts';
import type { RunningProcess } from './running-process.ts';

const PS_ARGUMENTS = ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='];
const PS_ROW = /^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w+ \w+ +\d+ [\d:]+ \d+) (.*)$/gm;

export function parsePs(output: string): RunningProcess[] {
  return [...output.matchAll(PS_ROW)].map(([, pid, parent, group, started = '', commandAndEnvironment = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    started: Date.parse(started),
    runTags: parseRunTags(commandAndEnvironment),
  }));
}

/** macOS's process table. */
export async function listProcessesWithPs(): Promise<RunningProcess[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', PS_ARGUMENTS, { env: { LC_ALL: 'C' }, maxBuffer: 2 ** 28 });
  return parsePs(stdout);
}
