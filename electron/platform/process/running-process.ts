export interface RunningProcess {
  pid: number;
  parent: number;
  group: number;
  /** Grows with time. With `pid`, it tells a process from a later one that was given the same id. */
  started: number;
  runTags: string;
}

export type ProcessLister = () => Promise<RunningProcess[]>;
