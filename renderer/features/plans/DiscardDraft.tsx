import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Draft } from '#shared/domain/planning.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { navigate } from '#renderer/lib/route.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';

export function DiscardDraft({ repo, draft }: { repo: string; draft: Draft }): ReactNode {
  const [asking, setAsking] = useState(false);
  const discard = useAction(async () => {
    await api.drafts.discard({ repo, id: draft.id });
    navigate({ screen: 'plan', repo }, { replace: true });
  });
  useCommands('Draft', [{ title: 'Discard the draft', run: () => setAsking(true) }]);
  return (
    <>
      <IconButton label="Discard the draft" icon={Trash2} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog
          title="Discard this draft?"
          description={
            draft.state === 'planning'
              ? 'The planner is stopped, and the draft is deleted.'
              : 'It is deleted permanently.'
          }
          onClose={() => setAsking(false)}
          submit={{ label: 'Discard', danger: true, ...discard }}
        />
      )}
    </>
  );
}
