import { measurePlan } from './plan.ts';
import type { Row } from './row.ts';

/** The repository is already the large size of the first row, so there is no larger run. */
export async function runBenchmark(scale: 1 | 10): Promise<Row[]> {
  const workload = { files: 50_000, tasks: 16, testSeconds: 1, gates: 4 };
  return scale === 10
    ? []
    : [...(await measurePlan(workload, 8)), ...(await measurePlan({ ...workload, gates: 1 }, 10))];
}
