import { validatePlan, validateResult } from '#shared/contracts/validate.ts';
import type { Checked } from '#shared/contracts/violations.ts';
import { UserError } from '#shared/util/errors.ts';
import { readJsonFile } from '#electron/platform/text/json.ts';
import { setExitStatus } from '../exit.ts';
import type { Options } from '../options.ts';
import { styleBold, printResult, printToStderr } from '../terminal/output.ts';
import { formatViolations } from '../views/checks.ts';

async function checkFile<Value>(
  file: string,
  check: (input: unknown) => Checked<Value>,
): Promise<Checked<Value> & { file: string }> {
  try {
    return { file, ...check(await readJsonFile(file)) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { file, value: null, violations: [{ path: '', message: error.message }], warnings: [] };
  }
}

export async function validateFiles(options: Options & { plan?: string; result?: string[] }): Promise<void> {
  const plan = options.plan === undefined ? undefined : await checkFile(options.plan, validatePlan);
  const checked: (Checked<unknown> & { file: string })[] = plan ? [plan] : [];
  for (const file of options.result ?? []) {
    checked.push(await checkFile(file, (input) => validateResult(input, plan?.value ?? undefined)));
  }
  const files = checked.map(({ file, value, violations, warnings }) => ({
    file,
    valid: value !== null,
    violations,
    warnings,
  }));
  for (const each of files) {
    const lines = formatViolations(each);
    if (files.length > 1 && lines.length > 0) printToStderr(styleBold(`In ${each.file}`));
    lines.forEach(printToStderr);
  }
  const valid = files.every((each) => each.valid);
  printResult(options, { valid, files }, () =>
    files.filter((each) => each.valid).map(({ file }) => `${file} is valid.`),
  );
  setExitStatus(valid);
}
