import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { TRACE_FORMATS } from '#shared/api/history.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { downloadFile } from '#renderer/lib/files.ts';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';

type Format = (typeof TRACE_FORMATS)[number];

const NAMES: Record<Format, string> = {
  markdown: 'Markdown',
  json: 'JSON',
  csv: 'CSV',
  chrome: 'Chrome trace, for Perfetto',
};

export function ExportMenu({ repo, planId }: { repo: string; planId: string }): ReactNode {
  const save = useAction(async (format: Format) => {
    const { fileName, content } = await api.trace.export({ repo, planId, format });
    downloadFile(fileName, content);
  });
  useCommands(
    'Trace',
    TRACE_FORMATS.map((format) => ({ title: `Export the trace as ${NAMES[format]}`, run: () => save.run(format) })),
  );
  return (
    <Menu
      trigger={
        <Button icon={Download} pending={save.pending}>
          Export
        </Button>
      }
    >
      {TRACE_FORMATS.map((format) => (
        <MenuItem key={format} onSelect={() => save.run(format)}>
          {NAMES[format]}
        </MenuItem>
      ))}
    </Menu>
  );
}
