import { MAKEFILES, parseMakefile } from '../files/makefile.ts';
import type { Detected, Ecosystem, Project } from './project.ts';

async function detectMake({ names, read }: Project): Promise<Detected> {
  const makefile = MAKEFILES.find((name) => names.includes(name));
  const targets = parseMakefile(makefile ? await read(makefile) : '').rules.flatMap((rule) => rule.targets);
  const findCommand = (...candidates: string[]): string | undefined => {
    const target = candidates.find((name) => targets.includes(name));
    return target && `make ${target}`;
  };
  return { build: findCommand('build', 'all'), test: findCommand('test', 'check') };
}

export const make: Ecosystem = {
  manifests: [...MAKEFILES],
  detect: detectMake,
  covers: async (parent) => (await detectMake(parent)).test !== undefined,
};
