import { getDiskUse, freeDisk } from '#electron/engine/disk.ts';
import { owner } from './base.ts';

export const disk = {
  getUsage: owner.disk.getUsage.handler(({ context }) => getDiskUse(context.engine)),
  free: owner.disk.free.handler(async ({ context: { engine } }) => {
    const before = await getDiskUse(engine);
    await freeDisk(engine);
    return { before, after: await getDiskUse(engine) };
  }),
};
