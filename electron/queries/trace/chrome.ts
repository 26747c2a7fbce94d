import type { Row, Span, Timeline } from '#shared/domain/timeline/timeline.ts';

type TraceEvent = Record<string, unknown>;

/** Perfetto drops slices of one thread that overlap without nesting, so overlapping spans get threads of their own. */
function assignTracks(spans: readonly Span[]): Span[][] {
  const tracks: Span[][] = [[]];
  for (const span of spans) {
    const free = tracks.find((track) => (track.at(-1)?.end ?? -Infinity) <= span.start);
    if (free) free.push(span);
    else tracks.push([span]);
  }
  return tracks;
}

/** Chrome's Trace Event Format: a process a role, threads for each task, and microseconds from the plan's start. */
export function buildChromeTrace({ start, lanes }: Timeline): string {
  const time = (at: number): number => (at - start) * 1000;
  // Perfetto takes a thread's id as unique among all processes, and a thread with its process's id as the main one.
  let lastThread = lanes.length;

  function listRowEvents({ label, critical, spans, markers }: Row, pid: number): TraceEvent[] {
    const instants = markers.map(({ message, topic, at, attempt }) => {
      return { ph: 'i', s: 't', name: message, cat: topic, ts: time(at), pid, tid: lastThread + 1, args: { attempt } };
    });
    const slices = assignTracks(spans).flatMap((track) => {
      const thread = { pid, tid: ++lastThread };
      return [
        { ph: 'M', name: 'thread_name', ...thread, args: { name: critical ? `${label} (critical path)` : label } },
        ...track.map(({ kind, label: name, start: from, end, ...args }) => {
          return { ph: 'X', name, cat: kind, ts: time(from), dur: time(end) - time(from), ...thread, args };
        }),
      ];
    });
    return [...slices, ...instants];
  }

  const traceEvents = lanes.flatMap(({ role, rows }, index) => [
    { ph: 'M', name: 'process_name', pid: index + 1, args: { name: role } },
    ...rows.flatMap((row) => listRowEvents(row, index + 1)),
  ]);
  return `${JSON.stringify({ traceEvents, displayTimeUnit: 'ms' })}\n`;
}
