import { useEffect, useEffectEvent, useRef } from 'react';
import { isTerminalStatus } from '#shared/domain/task-status.ts';
import { findCandidate } from '#shared/domain/task.ts';
import { api } from '#renderer/lib/api/client.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

/**
 * Reports the displayed change to the engine, which tests it speculatively and marks it as seen. A second view
 * counts only when they leave the task: until then they may want what changed since the first.
 */
export function useMarkViewed({ repo, task }: TaskProps, isShown: boolean): void {
  const hash = isTerminalStatus(task.status) ? null : (findCandidate(task)?.hash ?? null);
  const viewedHash = useRef<string | null>(null);
  // The user did not start this request, so its failure is not shown.
  const markViewed = (done: boolean): void =>
    void api.tasks.markViewed({ repo, key: task.key, done }).catch(() => undefined);

  const begin = useEffectEvent(() => {
    viewedHash.current = hash;
    markViewed(task.seen === null);
  });
  const isReadable = isShown && hash !== null && task.status !== 'verifying' && task.status !== 'pending';
  useEffect(() => {
    if (isReadable) begin();
  }, [isReadable, hash]);

  const leave = useEffectEvent(
    () => hash && hash === viewedHash.current && hash !== task.seen?.hash && markViewed(true),
  );
  useEffect(() => () => void leave(), []);
}
