import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { formatViolation } from '#shared/contracts/violations.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { FILE_NAMES } from './FileChoice.tsx';
import type { SettingsForm } from './use-settings-form.ts';

/** Shown while a file has edits. It names the first invalid one, which may be on another tab. */
export function SaveBar({ form, isShownFile }: { form: SettingsForm; isShownFile: boolean }): ReactNode {
  const fileName = FILE_NAMES[form.file];
  const [violation] = form.violations;
  const keys = isShownFile ? '$mod+s' : undefined;
  const save = async (): Promise<unknown> =>
    form.valid && (await form.save.run()) && toast.success(`Saved ${fileName}`);
  useCommands('Settings', [
    { title: `Save ${fileName}`, keys, run: save },
    { title: `Discard the edits to ${fileName}`, run: form.discard },
  ]);
  return (
    <section aria-label={`Unsaved edits to ${fileName}`} className="border-t bg-canvas">
      <div className="mx-auto flex max-w-3xl items-center gap-2 px-6 py-2.5">
        <p role="status" className="min-w-0 flex-1 truncate">
          {violation ? (
            <span className="text-danger">{formatViolation(violation)}</span>
          ) : (
            `You have unsaved edits to ${fileName}.`
          )}
        </p>
        <Button onClick={form.discard}>Discard</Button>
        <Button variant="primary" keys={keys} disabled={!form.valid} pending={form.save.pending} onClick={save}>
          Save
        </Button>
      </div>
    </section>
  );
}
