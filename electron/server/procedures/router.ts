import { owner } from './base.ts';
import { changes } from './changes.ts';
import { disk } from './disk.ts';
import { drafts } from './drafts.ts';
import { plans } from './plans.ts';
import { records } from './records.ts';
import { roles } from './roles.ts';
import { settings } from './settings.ts';
import { tasks } from './tasks.ts';
import { trace } from './trace.ts';
import { watch } from './watch.ts';

export const ownerRouter = owner.router({
  watch,
  plans,
  tasks,
  drafts,
  roles,
  changes,
  records,
  trace,
  settings,
  disk,
});
