import { CircleAlert, CircleCheck, Download, Rocket } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { getFirstLine, pluralize } from '#shared/util/text.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { downloadFile } from '#renderer/lib/files.ts';
import { DiscardDraft } from './DiscardDraft.tsx';
import { LaunchDialog } from './LaunchDialog.tsx';
import { listAllProblems } from './Problems.tsx';
import { toText } from './plan-edits.ts';
import type { Editor } from './use-editor.ts';

export function DraftHeader({ editor, onLaunching }: { editor: Editor; onLaunching: () => void }): ReactNode {
  const { repo, draft, plan, check } = editor;
  const [confirming, setConfirming] = useState(false);
  const errors = listAllProblems(editor).filter(({ kind }) => kind === 'error');

  async function launch(): Promise<void> {
    const [first] = errors;
    // The dialog checks the plan itself, so it can open while this check is behind.
    if (!first || check.isFetching) return setConfirming(true);
    // An error can be fixed outside the draft, for instance by creating the target branch.
    if ((await check.refetch()).data?.plan) return setConfirming(true);
    editor.select(first.index);
    toast.error(`Fix ${pluralize(errors.length, 'error')} before launching. The first is shown.`);
  }
  const exportPlan = (): void =>
    downloadFile(`${toText(plan.planId) || draft.id}.json`, `${JSON.stringify(plan, null, 2)}\n`);

  useCommands('Draft', [
    { title: 'Launch the plan', keys: '$mod+Enter', run: launch },
    {
      title: 'Save the draft',
      keys: '$mod+s',
      run: async () => (await runAction(editor.save)) && toast.success('Saved'),
    },
    { title: 'Export the plan as JSON', run: exportPlan },
  ]);

  const validity =
    errors.length > 0 ? (
      <Badge tone="danger" icon={CircleAlert}>
        {pluralize(errors.length, 'error')}
      </Badge>
    ) : (
      <Badge tone="success" icon={CircleCheck}>
        Valid
      </Badge>
    );
  return (
    <PageHeader
      title={getFirstLine(toText(plan.goal)) || 'Untitled plan'}
      start={<Badge>Draft</Badge>}
      detail={check.data && validity}
    >
      <span className="w-16 shrink-0 text-right text-xs text-muted">
        {editor.saved ? 'Saved' : editor.saveError ? 'Not saved' : 'Saving…'}
      </span>
      <DiscardDraft repo={repo} draft={draft} />
      <Button icon={Download} onClick={exportPlan}>
        Export
      </Button>
      <Button variant="primary" icon={Rocket} keys="$mod+Enter" onClick={launch}>
        Launch
      </Button>
      {confirming && <LaunchDialog editor={editor} onLaunching={onLaunching} onClose={() => setConfirming(false)} />}
    </PageHeader>
  );
}
