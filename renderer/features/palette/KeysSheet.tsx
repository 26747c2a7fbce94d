import type { ReactNode } from 'react';
import { closeOverlay } from '#renderer/lib/overlay.ts';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { groupCommands, useCurrentCommands } from '#renderer/lib/commands/registry.ts';

export function KeysSheet(): ReactNode {
  const commands = useCurrentCommands().filter(({ keys }) => keys);
  return (
    <Dialog title="Keys" description="For this screen. Each command is in the palette too." wide onClose={closeOverlay}>
      <div className="columns-2 gap-10">
        {groupCommands(commands).map(([group, members]) => (
          <section key={group} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-xs font-medium text-muted">{group}</h3>
            <dl>
              {members.map(({ title, keys = '' }) => (
                <div key={title} className="flex min-h-7 items-center justify-between gap-4">
                  <dt>{title}</dt>
                  <dd className="flex">
                    <Kbd keys={keys} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
