import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { Field, Select } from '#renderer/ui/inputs.tsx';
import { findDependents, removeDependency, toText, toTextList } from './plan-edits.ts';
import type { Editor } from './use-editor.ts';

export function Dependencies({ editor, error }: { editor: Editor; error?: string }): ReactNode {
  const { plan, tasks, selected } = editor;
  // Arrow keys change a closed list's value on some systems, so choosing and adding are two steps.
  const [chosen, choose] = useState('');
  const ids = [...new Set(toTextList(tasks[selected]?.dependsOn))];
  const excluded = findDependents(tasks, selected);
  const candidates = new Set(tasks.flatMap(({ id }, index) => (excluded.has(index) ? [] : toText(id) || [])));
  for (const id of ids) candidates.delete(id);

  function add(): void {
    editor.addDependency(selected, editor.findTaskIndex(chosen));
    choose('');
  }

  return (
    <Field label="Depends on" hint="It starts after these, and is given their results." error={error}>
      <ul className="flex flex-wrap gap-1 empty:hidden">
        {ids.map((id) => (
          <li key={id} className="flex max-w-full items-center rounded-md bg-hover pl-2 font-mono text-xs">
            <span className="truncate">{id}</span>
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              aria-label={`Do not depend on ${id}`}
              onClick={() => editor.change(removeDependency(plan, selected, id))}
            />
          </li>
        ))}
      </ul>
      <div className="flex gap-1.5">
        <Select
          className="flex-1"
          value={chosen}
          disabled={candidates.size === 0}
          onChange={(event) => choose(event.target.value)}
        >
          <option value="">{candidates.size ? 'Choose a task…' : 'No other task can come first'}</option>
          {[...candidates].map((id) => (
            <option key={id} value={id}>
              {id}
            </option>
          ))}
        </Select>
        <Button aria-label="Add the dependency" disabled={!candidates.has(chosen)} onClick={add}>
          Add
        </Button>
      </div>
    </Field>
  );
}
