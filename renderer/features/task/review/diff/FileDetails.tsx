import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { ChangeView, FileDiff } from '#shared/api/changes.ts';
import { pluralize } from '#shared/util/text.ts';
import { queries } from '#renderer/lib/api/queries.ts';
import { Loaded } from '#renderer/ui/states.tsx';
import { Note } from './Note.tsx';
import type { DiffNote } from './rows.ts';
import prettyBytes from 'pretty-bytes';

const MAX_NOTE_COUNT = 50;

interface FileProps {
  repo: string;
  view: ChangeView;
  file: FileDiff;
}

function describeMissingLines(file: FileDiff): string {
  const sizes = [file.oldBytes, file.newBytes].flatMap((bytes) => (bytes === null ? [] : prettyBytes(bytes)));
  if (file.kind === 'binary') return `Binary file, ${sizes.join(' → ')}.`;
  if (file.kind === 'too_large') return `Too large to show (${sizes.join(' → ')}). Open the workspace to read it.`;
  if (file.status === 'renamed') return 'Renamed, with the same content.';
  return file.status === 'modified' ? 'Only the mode changed.' : 'Empty file.';
}

function ImageSide({ repo, view, file, side }: FileProps & { side: 'old' | 'new' }): ReactNode {
  const input = { repo, base: view.base, head: view.head, file: view.files.indexOf(file), side };
  const image = useQuery(queries.changes.image.queryOptions({ input }));
  const [remark, setRemark] = useState('');
  const caption = side === 'old' ? 'Before' : 'After';
  return (
    <figure className="flex min-w-0 flex-1 flex-col items-center gap-2">
      <div className="flex h-56 max-w-full items-center">
        <Loaded query={image}>
          {(source) => (
            <img
              src={source}
              alt={`${caption}: ${file.path}`}
              className="diff-image max-h-full border"
              onLoad={({ currentTarget }) =>
                setRemark(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
              }
              onError={() => setRemark('not a readable image')}
            />
          )}
        </Loaded>
      </div>
      <figcaption className="text-xs text-muted">
        {[caption, remark, prettyBytes(file[`${side}Bytes`] ?? 0)].filter(Boolean).join(' · ')}
      </figcaption>
    </figure>
  );
}

export function FileDetails({ notes, review, ...props }: FileProps & { notes: DiffNote[]; review: string }): ReactNode {
  const { file } = props;
  return (
    <div className="flex flex-col gap-2 p-3">
      {notes.slice(0, MAX_NOTE_COUNT).map((note) => (
        <Note key={note.id} note={note} review={review} loose />
      ))}
      {notes.length > MAX_NOTE_COUNT && (
        <p className="text-muted">And {pluralize(notes.length - MAX_NOTE_COUNT, 'more note')}.</p>
      )}
      {file.kind === 'image' ? (
        <div className="flex gap-4">
          {file.oldBytes !== null && <ImageSide {...props} side="old" />}
          {file.newBytes !== null && <ImageSide {...props} side="new" />}
        </div>
      ) : (
        !file.outline && <p className="text-muted">{describeMissingLines(file)}</p>
      )}
    </div>
  );
}
