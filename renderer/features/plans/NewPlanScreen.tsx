import { clsx } from 'clsx';
import { FileUp, PencilLine, Plus } from 'lucide-react';
import { useRef, useState, type DragEvent, type ReactNode } from 'react';
import type { Draft } from '#shared/domain/planning.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { showOverlay } from '#renderer/lib/overlay.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Page } from '#renderer/ui/Page.tsx';
import { Segmented } from '#renderer/ui/Tabs.tsx';
import { Field, Textarea } from '#renderer/ui/inputs.tsx';
import { openDraft } from '#renderer/entities/plan/open-draft.ts';
import { createEmptyPlan } from './plan-edits.ts';

const SOURCES = [
  {
    value: 'goal',
    label: 'Goal',
    placeholder: 'Add rate limiting to the public API, with tests and a page in the manual',
    hint: 'A small request becomes one task. For any other, the planner reads the repository and drafts the tasks.',
    action: 'Draft the plan',
  },
  {
    value: 'backlog',
    label: 'Backlog',
    placeholder: '- Fix the redirect after login\n- Document the export formats\n- Test the date parser',
    hint: 'One task per line, a Markdown list, or an export from GitHub, Jira or a spreadsheet. Duplicates are detected.',
    action: 'Read the backlog',
  },
  {
    value: 'plan',
    label: 'Plan file',
    placeholder: '{ "schemaVersion": "1.0.0", "planId": "…", "goal": "…", "tasks": [ … ] }',
    hint: 'The plan as JSON, bare or in a Markdown code fence. You can fix any errors in the editor.',
    action: 'Open the plan',
  },
] as const;

/** Only a backlog comes in these forms. */
const BACKLOG_FILE = /\.(csv|tsv|txt)$/i;

export function NewPlanScreen({ repo }: { repo: string }): ReactNode {
  const [chosen, choose] = useUnsent(`new plan source ${repo}`);
  const [text, setText] = useUnsent(`new plan ${repo}`);
  const [error, setError] = useState<string | null>(null);
  const [dragging, setDragging] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const source = SOURCES.find(({ value }) => value === chosen) ?? SOURCES[0];

  const create = useAction(async (make: () => Promise<Draft>) => {
    setError(null);
    await make().then(
      (draft) => openDraft(repo, draft),
      (cause: unknown) => setError(getErrorMessage(cause)),
    );
  });

  async function createDraftFromText(): Promise<Draft> {
    const kind = source.value;
    const draft = await (kind === 'goal'
      ? api.drafts.fromGoal({ repo, goal: text })
      : api.drafts.fromText({ repo, kind, content: text }));
    setText('');
    return draft;
  }

  function readFile(content: File | undefined): void {
    if (!content) return;
    const kind = source.value === 'backlog' || BACKLOG_FILE.test(content.name) ? 'backlog' : 'plan';
    if (content.size <= LIMITS.inputFileBytes) void create.run(() => api.drafts.fromText({ repo, kind, content }));
    else setError(`${content.name} is larger than ${LIMITS.inputFileBytes / 2 ** 20} MiB. Split it into parts.`);
  }

  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover');
    if (event.type === 'drop') readFile(event.dataTransfer.files[0]);
  }

  async function createEmptyDraft(): Promise<Draft> {
    const goal = source.value === 'goal' ? text : '';
    // A new draft is given an id that nothing else has, which makes it a good name for the plan too.
    const { id } = await api.drafts.save({ repo, plan: goal ? { goal } : { planId: 'plan' } });
    return api.drafts.save({ repo, id, plan: createEmptyPlan(id, goal) });
  }

  const startManualDraft = (): unknown => create.run(createEmptyDraft);
  const pickFile = (): void => picker.current?.click();
  useCommands('New plan', [
    ...SOURCES.map(({ value, label }) => ({ title: `Start from a ${label.toLowerCase()}`, run: () => choose(value) })),
    { title: 'Choose a plan or backlog file', run: pickFile },
    { title: 'Write a plan manually', run: startManualDraft },
  ]);

  return (
    <div className="flex min-h-0 flex-1 flex-col" onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <PageHeader title="New plan" />
      <Page>
        <form
          className="mt-[6vh] flex flex-col gap-4"
          onSubmit={(event) => {
            event.preventDefault();
            if (text.trim()) void create.run(createDraftFromText);
          }}
        >
          <div>
            <h2 className="text-xl font-semibold">What should be done?</h2>
            <p className="mt-1 text-muted">You get a draft to read and edit. No task runs until you launch it.</p>
          </div>
          <Segmented label="Start from" value={source.value} onChange={choose} options={SOURCES} />
          <Field label={source.label} hint={source.hint} error={error}>
            <Textarea
              autoFocus
              rows={6}
              spellCheck={source.value === 'goal'}
              placeholder={source.placeholder}
              className={clsx(source.value === 'plan' && 'font-mono text-xs')}
              value={text}
              onChange={(event) => {
                setText(event.target.value);
                setError(null);
              }}
            />
          </Field>
          <div className="flex gap-1">
            <Button
              type="submit"
              variant="primary"
              size="lg"
              className="order-last ml-auto"
              keys="$mod+Enter"
              disabled={!text.trim()}
              pending={create.pending}
            >
              {source.action}
            </Button>
            <Button variant="ghost" size="lg" icon={PencilLine} onClick={startManualDraft}>
              Write it manually
            </Button>
            <Button variant="ghost" size="lg" icon={Plus} onClick={() => showOverlay('add-task')}>
              Add a single task
            </Button>
          </div>
        </form>
        <div
          className={clsx(
            'flex flex-col items-center gap-2 rounded-lg border border-dashed p-8 text-muted',
            dragging ? 'border-accent bg-accent-soft' : 'border-line-strong',
          )}
        >
          <FileUp className="size-5" />
          Drop a {source.value === 'backlog' ? 'backlog' : 'plan file or a CSV backlog'} anywhere here
          <Button onClick={pickFile}>Choose a file…</Button>
          <input
            ref={picker}
            hidden
            type="file"
            onChange={({ target }) => {
              readFile(target.files?.[0]);
              // Choosing the same file again, once it is fixed, must count as a change.
              target.value = '';
            }}
          />
        </div>
      </Page>
    </div>
  );
}
