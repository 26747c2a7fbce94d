import { ChartGantt, Plus } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { getFirstLine } from '#shared/util/text.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { navigate } from '#renderer/lib/route.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { usePlans } from '#renderer/lib/store/hooks.ts';
import { LinkButton } from '#renderer/ui/Button.tsx';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { Tabs } from '#renderer/ui/Tabs.tsx';
import { EmptyState } from '#renderer/ui/states.tsx';
import { ExportMenu } from './ExportMenu.tsx';
import { History } from './History.tsx';
import { PlanTimeline } from './PlanTimeline.tsx';

const TABS = [
  { value: 'timeline', label: 'Timeline' },
  { value: 'history', label: 'All history' },
] as const;

export function TraceScreen({ repo, planId }: { repo: string; planId?: string }): ReactNode {
  const plans = usePlans(repo);
  const plan = planId === undefined ? plans[0] : plans.find(({ id }) => id === planId);
  const [tab, setTab] = useState<'timeline' | 'history'>('timeline');
  const search = useRef<HTMLInputElement>(null);

  function startSearch(): void {
    flushSync(() => setTab('history'));
    search.current?.focus();
  }
  useCommands('Trace', [
    { title: 'Show the timeline', keys: '1', run: () => setTab('timeline') },
    { title: 'Show all history', keys: '2', run: () => setTab('history') },
    { title: 'Search all history', keys: '/', run: startSearch },
  ]);

  const picker = plans.length > 0 && tab === 'timeline' && (
    <ChoiceSelect
      label="Plan"
      className="w-52"
      choices={plans.map(({ id }) => id)}
      value={plan?.id}
      onChange={(next) => navigate({ screen: 'trace', repo, planId: next })}
    />
  );
  const newPlan = (
    <LinkButton variant="primary" icon={Plus} keys="c" to={{ screen: 'plan', repo }}>
      New plan
    </LinkButton>
  );
  return (
    <>
      <PageHeader title={plan && tab === 'timeline' ? `Trace: ${getFirstLine(plan.goal)}` : 'Trace'}>
        {picker}
        {plan && tab === 'timeline' && <ExportMenu repo={repo} planId={plan.id} />}
      </PageHeader>
      <Tabs label="Trace" value={tab} onChange={setTab} options={TABS}>
        {tab === 'history' && <History repo={repo} searchRef={search} />}
        {tab === 'timeline' && plan && <PlanTimeline key={plan.id} repo={repo} plan={plan} />}
        {tab === 'timeline' && !plan && (
          <EmptyState
            icon={ChartGantt}
            title={planId ? `There is no plan ${planId} here` : 'No plan yet'}
            actions={newPlan}
          >
            Launch a plan, and its attempts, gates, waits and decisions are drawn here.
          </EmptyState>
        )}
      </Tabs>
    </>
  );
}
