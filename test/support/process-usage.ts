import { readdirSync, readFileSync } from 'node:fs';

/** From proc(5). Any child that ran and exited shows in the page faults of the children. */
export function readProcessUsage(pid: number) {
  const read = (path: string) => readFileSync(`/proc/${pid}/${path}`, 'utf8');
  const fields = read('stat').split(') ').at(-1)!.split(' ').map(Number);
  const living = readdirSync(`/proc/${pid}/task`).map((thread) => read(`task/${thread}/children`));
  return { cpuMs: (fields[11]! + fields[12]!) * 10, childFaults: fields[8]!, hasChild: living.join('') !== '' };
}
