import { runCli } from '#test/support/cli.ts';
import type { Project } from './project.ts';

export async function runJefe({ root }: Project, ...args: string[]) {
  const { code, stdout, stderr } = await runCli(args, { cwd: root });
  if (code !== 0) throw new Error(`jefe ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}
