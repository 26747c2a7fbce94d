import { oc, type } from '@orpc/contract';
import * as z from 'zod';

export { oc as procedure, type as returns };

/** Names an open repository by the path that `repos.open` gave. */
export const repoInput = z.object({ repo: z.string().min(1) });
export const planIdInput = repoInput.extend({ planId: z.string() });
export const taskKeyInput = repoInput.extend({ key: z.string() });
