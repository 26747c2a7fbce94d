import fc from 'fast-check';
import Papa from 'papaparse';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { describe, expect, test } from 'vitest';
import { TRACE_FORMATS } from '#shared/api/history.ts';
import { writeRecordText } from '#electron/registry/records.ts';
import { serializePlan, serializeTask, serializeTraceEntry } from '#electron/queries/public-json.ts';
import { exportTrace } from '#electron/queries/trace/export.ts';
import { formatCodeBlock, formatTable } from '#electron/queries/trace/markdown.ts';
import { buildPlanReport } from '#electron/queries/trace/report.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { makeTempDirectory } from '#test/support/repository.ts';
import { makeSampleTrace } from './sample.ts';

const store = makeTempDirectory('store');
const renderHtml = (markdown: string) =>
  renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown));
const listTags = (markdown: string) => [...new Set(renderHtml(markdown).match(/(?<=<)\w+/g))];

describe("a plan's report", () => {
  test('lists what was delivered, found, decided and left unresolved', async () => {
    const { plan, tasks } = makeSampleTrace();
    plan.review = { blockers: ['The docs contradict the API.'], summary: 'Nearly.', changeSetHash: 's', record: null };
    plan.waivers = [{ gate: 'lint', finding: null, reason: 'Failed before.', at: 0 }];
    await writeRecordText(store, 'survey', 'report', 'The cart is in src/cart.ts.');
    await expect(await buildPlanReport(store, plan, tasks)).toMatchFileSnapshot('report.snap');
  });

  test('never shows an unreported cost as zero, nor an unreviewed plan as reviewed', async () => {
    const { plan, docs } = makeSampleTrace();
    const report = await buildPlanReport(store, { ...plan, consultations: [], wantsReview: true }, [docs]);
    expect(report).toContain('Cost: unknown; tokens: unknown');
    expect(report).toContain('No task is merged.');
    expect(report).toContain('The plan has not been reviewed.');
  });

  test('escapes arbitrary text', () => {
    const pieces = [
      '|',
      '`',
      '```',
      '\\',
      '*',
      '_',
      '\n',
      '# ',
      '<img>',
      '![a](b)',
      '[a](b)',
      '~~',
      '@a',
      ' ',
      'a',
      '&lt;',
    ];
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), (text) => {
      const cell = renderHtml(formatTable(['Words', 'Next'], [[text, 'next']])).match(
        /<td>(.*)<\/td><td>next<\/td><\/tr>/,
      )![1]!;
      const escaped = renderToStaticMarkup(text.replace(/\s+/g, ' ').trim());
      expect(cell.replace(/<\/?code>/g, '')).toBe(escaped);
      expect(listTags(formatCodeBlock(text))).toEqual(['pre', 'code']);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('an export', () => {
  test('as Markdown is the report and then every event', async () => {
    const trace = makeSampleTrace();
    const { content } = await exportTrace(store, trace, 'markdown');
    expect(content.startsWith(await buildPlanReport(store, trace.plan, trace.tasks))).toBe(true);
    expect(renderHtml(content.split('## Trace')[1]!).match(/<tr>/g)).toHaveLength(trace.entries.length + 1);
  });

  test('as JSON contains the plan, its tasks, cost and events', async () => {
    const { plan, tasks, entries } = makeSampleTrace();
    const { content } = await exportTrace(store, { plan, tasks, entries }, 'json');
    const exported = JSON.parse(content);
    expect(exported).toEqual({
      plan: serializePlan(plan),
      tasks: tasks.map(serializeTask),
      entries: entries.map(serializeTraceEntry),
      cost: expect.objectContaining({ usd: 2 }),
    });
    expect(exported.plan).toMatchObject({ id: plan.id, goal: plan.goal, narrowed: plan.commandOverrides });
    expect(exported.tasks).toMatchObject(
      tasks.map(({ id, status, attempts }) => ({
        id,
        status,
        ladderStart: 0,
        attempts: attempts.map(({ number, agent, candidate }) => ({
          number,
          agent,
          head: candidate?.head ?? null,
          foundations: [],
        })),
      })),
    );
    expect(exported.entries).toMatchObject(entries.map(({ at, message }) => ({ at, message })));
  });

  test('as CSV preserves every message, and no cell is a formula', async () => {
    const trace = makeSampleTrace();
    const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', '  =1', '\t1', '=A1\nnext'];
    const plain = ['a, "b"\nc', 'a = b', 'naïve'];
    trace.entries = [...formulas, ...plain].map((message) => ({ ...trace.entries[0]!, message, taskId: '=id' }));
    const { content } = await exportTrace(store, trace, 'csv');
    const { data } = Papa.parse<Record<string, string>>(content, { header: true });
    expect(data.map(({ Message }) => Message)).toEqual([...formulas.map((formula) => `'${formula}`), ...plain]);
    expect(data[0]).toMatchObject({ Time: '1970-01-01T00:00:01.010Z', Task: "'=id", State: 'in_progress' });
  });

  test('for Perfetto names every thread, counts microseconds, and overlaps no slices on a thread', async () => {
    const { content } = await exportTrace(store, makeSampleTrace(), 'chrome');
    const events: any[] = JSON.parse(content).traceEvents;
    const threads = new Map(events.filter(({ name }) => name === 'thread_name').map((each) => [each.tid, each]));
    const slices = events.filter(({ ph }) => ph === 'X');
    for (const { pid, tid } of events.filter(({ ph }) => ph !== 'M')) expect(threads.get(tid).pid).toBe(pid);
    for (const [index, slice] of slices.entries()) {
      const earlier = slices.slice(0, index).filter(({ tid }) => tid === slice.tid);
      expect(earlier.filter(({ ts, dur }) => ts + dur > slice.ts)).toEqual([]);
    }
    const second = slices.find(({ name }) => name === 'Attempt 2');
    expect(second).toMatchObject({ ts: 310_000, dur: 90_000, cat: 'attempt' });
    expect(threads.get(second.tid).args.name).toBe('api (critical path)');
  });

  test.each(TRACE_FORMATS)('as %s masks secrets and has a safe file name', async (format) => {
    const trace = makeSampleTrace();
    trace.plan = { ...trace.plan, id: '../../My plan', goal: `Use ${TOKEN}` };
    trace.entries = trace.entries.map((entry) => ({ ...entry, message: `Saw ${TOKEN}` }));
    const { fileName, content } = await exportTrace(store, trace, format);
    expect(content).toContain('Saw ');
    expect(content).not.toContain(TOKEN.slice(4));
    expect(fileName).toMatch(/^my-plan-\w+\.(md|json|csv|trace\.json)$/);
  });
});
