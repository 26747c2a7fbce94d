import { toast } from 'sonner';
import { runAction } from './api/use-action.ts';

export function downloadFile(fileName: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

export async function copyText(text: string): Promise<void> {
  if (await runAction(() => navigator.clipboard.writeText(text))) toast.success('Copied');
}
