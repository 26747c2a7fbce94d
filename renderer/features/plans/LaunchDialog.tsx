import { useQuery } from '@tanstack/react-query';
import { GitBranch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { LaunchPreview } from '#shared/api/plans.ts';
import { pluralize } from '#shared/util/text.ts';
import { queries } from '#renderer/lib/api/queries.ts';
import { api } from '#renderer/lib/api/client.ts';
import { runAction, useAction } from '#renderer/lib/api/use-action.ts';
import { navigate } from '#renderer/lib/route.ts';
import { escapeInvisible } from '#renderer/lib/text.ts';
import { TrustList } from '#renderer/entities/settings/TrustList.tsx';
import { grantTrust, useSettings } from '#renderer/entities/settings/use-settings.ts';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Loaded, Notice } from '#renderer/ui/states.tsx';
import { DEFAULT_POLICY, PolicyChoices } from './PolicyChoices.tsx';
import { isOpenDuplicate, applyDuplicateDecisions } from './duplicate-decisions.ts';
import type { Editor } from './use-editor.ts';

/** Launching authorizes these commands, so they come first, and every one is in the page, whole. */
function Assignments({ assignments }: Pick<LaunchPreview, 'assignments'>): ReactNode {
  const verified = assignments.filter(({ verify }) => verify);
  return (
    <div tabIndex={0} className="card max-h-[36vh] overflow-y-auto">
      <table
        aria-label="Tasks and their verify commands"
        className="w-full table-fixed text-left text-xs [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5"
      >
        <thead className="sticky top-0 bg-canvas text-muted [&_th]:font-medium">
          <tr>
            <th className="w-[24%]">Task</th>
            <th className="w-[19%]">Role</th>
            <th className="w-[14%]">Agent</th>
            <th>{verified.length > 0 ? pluralize(verified.length, 'verify command') : 'No verify commands'}</th>
          </tr>
        </thead>
        <tbody className="align-top wrap-anywhere">
          {[...verified, ...assignments.filter(({ verify }) => !verify)].map(({ id, role, agent, verify }) => (
            <tr key={id} className="border-t">
              <td className="font-medium">{id}</td>
              <td>{role}</td>
              <td>{agent ?? <span className="text-danger">None</span>}</td>
              <td>
                {verify ? (
                  <code className="whitespace-pre-wrap">{escapeInvisible(verify)}</code>
                ) : (
                  <span className="text-muted">None</span>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface LaunchProps {
  editor: Editor;
  /** The draft is about to go. */
  onLaunching: () => void;
  onClose: () => void;
}

export function LaunchDialog({ editor, onLaunching, onClose }: LaunchProps): ReactNode {
  const { repo, draft, findings, decisions } = editor;
  // What is launched is what was shown, even if the draft is edited elsewhere meanwhile.
  const [plan] = useState(editor.plan);
  const [policy, setPolicy] = useState(DEFAULT_POLICY);
  const preview = useQuery(queries.plans.preview.queryOptions({ input: { repo, plan } }));
  const view = useSettings(repo).data;
  const untrusted = view?.trust.trusted === false ? view : null;
  const undecided = findings.tasks.filter((task) => isOpenDuplicate(task, decisions)).length;

  const launch = useAction(async () => {
    if (untrusted) await grantTrust(repo, untrusted);
    onLaunching();
    const planId = (await api.plans.launch({ repo, plan, policy, draftId: draft.id })).plan.id;
    if (Object.keys(decisions).length > 0)
      await runAction(() => applyDuplicateDecisions(repo, planId, findings.tasks, decisions));
    navigate({ screen: 'lanes', repo, planId }, { replace: true });
  });

  return (
    <Dialog
      wide
      title="Launch this plan?"
      description="Its verify commands run with your rights, on code that agents wrote."
      onClose={onClose}
      submit={{ label: untrusted ? 'Trust and launch' : 'Launch', disabled: !preview.data, ...launch }}
      footer={
        preview.data && (
          <p className="flex min-w-0 items-center gap-1.5 text-muted">
            <GitBranch />
            <span className="truncate">
              {pluralize(preview.data.assignments.length, 'task')} for{' '}
              <strong className="font-medium text-ink">{preview.data.target}</strong>
            </span>
          </p>
        )
      }
    >
      <Loaded query={preview}>
        {({ notices, assignments }) => (
          <>
            {notices.map(({ message: notice }) => (
              <Notice key={notice} tone="warning">
                {notice}
              </Notice>
            ))}
            {undecided > 0 && (
              <Notice tone="warning">You have not decided on {pluralize(undecided, 'likely duplicate')}.</Notice>
            )}
            <Assignments assignments={assignments} />
            {untrusted && (
              <>
                <Notice tone="warning" title="You have not trusted this repository’s commands yet.">
                  They run too.
                </Notice>
                <TrustList view={untrusted} />
              </>
            )}
            <PolicyChoices offered={['approve', 'keepGoing']} policy={policy} onChange={setPolicy} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
