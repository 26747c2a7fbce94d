import type { Api } from '#shared/api/contract.ts';
import type { PlanTask } from '#shared/contracts/plan.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeScriptedAgent, type Turn } from '#test/support/scripted-agent.ts';
import { openProject } from './project.ts';

type Entry = [
  id: string,
  role: string,
  state: TaskStatus,
  scope: string,
  more?: { fields?: Partial<PlanTask>; turn?: Turn },
];

const REPORT = { fields: { expectedArtifacts: ['report'], files: undefined } };
const createRunningTurn = (action: string) => ({ turn: { run: `echo '${action}'`, waitFor: 'the-end' } });
const createDependencies = (...dependsOn: string[]) => ({ fields: { dependsOn } });

// prettier-ignore
const ENTRIES: Entry[] = [
  ['map-billing', 'explorer', 'done', 'Map every place where an invoice total is computed, rounded or cached, and say which of them disagree', REPORT],
  ['audit-webhooks', 'security-reviewer', 'done', 'Audit the payment webhooks for replayed, reordered and forged events before refunds depend on them', REPORT],
  ['money-type', 'developer', 'merged', 'Introduce a Money type that carries its currency and refuses arithmetic between different currencies'],
  ['rounding', 'developer', 'merged', 'Round half to even, once, at the end of a line item, instead of after each discount and tax step'],
  ['ledger-table', 'backend-engineer', 'merged', 'Add an append-only ledger table with a migration that backfills it from invoices in batches of 5,000'],
  ['glossary', 'doc-writer', 'merged', 'Write a glossary that tells invoices, credit notes, refunds and chargebacks apart for the support team'],
  ['tax-rates', 'developer', 'verified', 'Look up the tax rate by the date of supply and the customer’s country rather than by the invoice date'],
  ['proration', 'developer', 'approved', 'Prorate a change of plan by the second, and show the unused part as a credit line on the next invoice', createDependencies('tax-rates')],
  ['credit-notes', 'backend-engineer', 'verified', 'Issue a numbered credit note for every refund, including partial refunds in another currency'],
  ['currency-picker', 'frontend-engineer', 'verified', 'Let a customer choose the billing currency at checkout, with a preview of the converted price'],
  ['rounding-properties', 'test-engineer', 'verified', 'Cover splitting and rounding with property tests: the parts of an amount always add up to the whole'],
  ['ci-matrix', 'devops-sre', 'verified', 'Run the billing suite against both supported database versions on every push to a release branch', { fields: { files: ['.github/**'] }, turn: { write: { '.github/workflows/billing.yml': 'on: push\n' } } }],
  ['dunning', 'backend-engineer', 'blocked', 'Retry failed card payments after one, three and seven days, and email the account owner each time', { fields: { verify: 'echo "expected 3 retries, got 2"; exit 1' } }],
  ['invoice-pdf', 'frontend-engineer', 'blocked', 'Lay out the invoice PDF for right-to-left languages and for addresses of more than six lines', { turn: { write: { 'src/invoice-pdf.ts': 'export {};\n', 'src/shared/theme.ts': 'export {};\n' } } }],
  ['exchange-rates', 'backend-engineer', 'blocked', 'Fetch the central bank’s exchange rates every morning and keep the last good set when the feed is down', { turn: { say: 'QUESTION: Should a weekend use Friday’s rate, or wait for Monday’s?' } }],
  ['legacy-export', 'developer', 'rejected', 'Keep the old semicolon-separated export working for the two accounting systems that still read it'],
  ['crypto-payments', 'backend-engineer', 'cancelled', 'Accept stablecoin payments through a hosted checkout page and reconcile them against the ledger', createDependencies('dunning')],
  ['usage-metering-for-seats-storage-and-api-calls', 'developer', 'in_progress', 'Meter seats, storage and API calls by the hour, and bill overage in arrears with one line for each meter', createRunningTurn('Reading src/billing/metering/aggregate-hourly-usage.ts')],
  ['idempotency', 'backend-engineer', 'in_progress', 'Make every call that moves money idempotent, with keys that expire after twenty-four hours', createRunningTurn('npm test -- --grep idempotency')],
  ['billing-history', 'frontend-engineer', 'in_progress', 'Rebuild the billing history page with filters by status, currency and date, usable by keyboard', createRunningTurn('Editing src/pages/BillingHistory.tsx')],
  ['refund-flow-tests', 'test-engineer', 'in_progress', 'Test the whole refund flow in a browser, from the support console to the customer’s credit note', createRunningTurn('Writing test/refunds.spec.ts')],
  ['load-test', 'test-engineer', 'verifying', 'Check that the monthly run bills one hundred thousand subscriptions within ten minutes', { fields: { verify: 'sleep 86400' } }],
  ['overage-alerts', 'developer', 'pending', 'Warn an account at eighty and at one hundred percent of each allowance, at most once a day', createDependencies('usage-metering-for-seats-storage-and-api-calls')],
  ['grace-period', 'developer', 'pending', 'Keep an unpaid account readable for fourteen days before it is suspended, and say so in a banner', createDependencies('dunning')],
  ['refund-api', 'backend-engineer', 'pending', 'Expose refunds in the public API, with reasons, partial amounts and a webhook when they settle', createDependencies('idempotency', 'credit-notes')],
  ['history-export', 'frontend-engineer', 'pending', 'Export the filtered billing history as CSV, with amounts in both the billed and the home currency', { fields: { files: ['src/billing-history.ts'] } }],
  ['migration-guide', 'doc-writer', 'pending', 'Explain to self-hosting customers how to migrate, what is locked meanwhile and how to roll back', createDependencies('idempotency', 'billing-history', 'load-test')],
  ['api-reference', 'doc-writer', 'pending', 'Document the refund and credit note endpoints, with an example request and every error code', createDependencies('refund-api')],
  ['billing-alerts', 'devops-sre', 'pending', 'Page the engineer on call when the ledger and the payment provider differ by more than one cent', createDependencies('load-test')],
  ['final-audit', 'security-reviewer', 'pending', 'Review the finished refund paths for ways to be paid twice or to refund another account’s invoice', { fields: { ...REPORT.fields, dependsOn: ['refund-api'] } }],
];

const createSource = (id: string, scope: string) =>
  `/** ${scope}. */\nexport function run(amounts: number[]): number {\n  // ${id}\n  return amounts.reduce((sum, amount) => sum + amount, 0);\n}\n`;

/** Thirty tasks with long titles, in eight roles. */
const BIG_PLAN = makePlan(
  ENTRIES.map(([id, role, , scope, more]) =>
    makePlanTask(id, { role, scope, files: [`src/${id}.ts`], ...more?.fields }),
  ),
  {
    planId: 'billing',
    goal: 'Move billing to several currencies, with refunds, credit notes and metered usage, without changing any invoice that was already sent',
    onFailure: 'continue',
    review: false,
  },
);

/** Runs `BIG_PLAN` until it has a task in every state. Four agents and one gate work on until Jefe stops. */
export async function createBigProject(server: { api: Api }) {
  const turns = ENTRIES.filter(([, , , , more]) => !more?.fields?.expectedArtifacts).map(([id, , , scope, more]) => [
    id,
    { write: { [`src/${id}.ts`]: createSource(id, scope) }, say: `Done. ${scope}.`, ...more?.turn },
  ]);
  const agents = { scripted: makeScriptedAgent(Object.fromEntries(turns)) };
  const project = await openProject(server, { agents, settings: { parallel: 8, gateParallel: 3 } });
  const listIdsByStatus = (...states: TaskStatus[]) =>
    ENTRIES.filter((entry) => states.includes(entry[2])).map(([id]) => id);
  const getTaskInput = async (id: string) => ({ repo: project.repo, key: (await project.task(id)).key });

  await project.launch(BIG_PLAN);
  await server.api.tasks.cancel(await getTaskInput('crypto-payments'));
  for (const id of listIdsByStatus('verified', 'approved', 'merged', 'rejected'))
    await project.waitForTask(id, 'verified');
  await server.api.tasks.reject({
    ...(await getTaskInput('legacy-export')),
    reason: 'Both systems read the new export now.',
  });
  await project.approve(...listIdsByStatus('merged', 'approved'));
  for (const [id, , state] of ENTRIES) {
    // With a dashboard open, the agent waits for its answer instead.
    await project.waitForTask(id, ({ status, request }) => status === state || request);
  }
  return project;
}
