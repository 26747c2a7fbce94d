import { FilePen, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import { LinkButton } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/states.tsx';
import { DraftEditor } from './DraftEditor.tsx';
import { Planning } from './Planning.tsx';

export function DraftScreen({ repo, draftId }: { repo: string; draftId: string }): ReactNode {
  const draft = useRepo(repo, ({ drafts }) => drafts.find(({ id }) => id === draftId));
  const [launching, setLaunching] = useState(false);
  if (draft) {
    const isEditable = draft.state === 'editing' || (draft.state === 'failed' && draft.plan !== null);
    return isEditable ? (
      <DraftEditor repo={repo} draft={draft} onLaunching={() => setLaunching(true)} />
    ) : (
      <Planning repo={repo} draft={draft} />
    );
  }
  if (launching) return <Loading label="Launching…" />;
  const actions = (
    <>
      <LinkButton variant="primary" icon={Plus} to={{ screen: 'plan', repo }}>
        New plan
      </LinkButton>
      <LinkButton to={{ screen: 'lanes', repo }}>Go to the lanes</LinkButton>
    </>
  );
  return (
    <>
      <PageHeader title="Draft" />
      <EmptyState icon={FilePen} title="This draft is gone" actions={actions}>
        It was launched or discarded.
      </EmptyState>
    </>
  );
}
