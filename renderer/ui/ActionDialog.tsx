import { useState, type ReactNode } from 'react';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { Dialog } from './Dialog.tsx';
import { Field, Textarea } from './inputs.tsx';

interface ActionDialogProps {
  title: string;
  description: ReactNode;
  /** On the main button. */
  label: string;
  danger?: boolean;
  disabled?: boolean;
  /** One text that the action takes. */
  field?: { label: string; initial?: string; hint?: string; optional?: boolean; mono?: boolean };
  run: (text: string) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks for confirmation before calling `run`. If that rejects, the dialog stays open with its text. */
export function ActionDialog(props: ActionDialogProps): ReactNode {
  const { label, danger, field, run, children, disabled, ...dialog } = props;
  const [text, setText] = useState(field?.initial ?? '');
  const action = useAction(() => run(text.trim()).then(dialog.onClose));
  const lacksText = field && !field.optional && !text.trim();
  return (
    <Dialog {...dialog} submit={{ label, danger, disabled: disabled || lacksText, ...action }}>
      {field ? (
        <>
          {children}
          <Field label={field.label} hint={field.hint}>
            <Textarea
              value={text}
              spellCheck={!field.mono}
              className={field.mono ? 'font-mono text-xs' : undefined}
              onChange={(event) => setText(event.target.value)}
            />
          </Field>
        </>
      ) : (
        children
      )}
    </Dialog>
  );
}
