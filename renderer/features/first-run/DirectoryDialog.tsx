import { CornerLeftUp, Folder, FolderGit2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DirectoryListing } from '#shared/api/repos.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { closeOverlay } from '#renderer/lib/overlay.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { Field, Input } from '#renderer/ui/inputs.tsx';
import { Loading } from '#renderer/ui/states.tsx';
import { openRepository } from './repositories.ts';

/** A path that is half typed lists the directories that it could become. */
function listDirectories(typed: string, signal: AbortSignal): Promise<DirectoryListing> {
  const path = typed.trim();
  return api.repos.browse({ path }, { signal }).catch(async (error: unknown) => {
    const [, parent, start = ''] = /^(.*[/\\])(.+)$/.exec(path) ?? [];
    const parentListing = parent ? await api.repos.browse({ path: parent }, { signal }) : undefined;
    const directories = parentListing?.directories.filter(({ name }) =>
      name.toLowerCase().startsWith(start.toLowerCase()),
    );
    if (!parentListing || !directories?.length) throw error;
    return { path, parent: parentListing.path, directories: directories };
  });
}

function DirectoryList({
  listing,
  onChoose,
}: {
  listing: DirectoryListing;
  onChoose: (path: string) => void;
}): ReactNode {
  if (listing.directories.length === 0)
    return <p className="m-auto text-muted">This directory has no subdirectories.</p>;
  return (
    <VirtualList
      label="Directories"
      items={listing.directories}
      getKey={({ path }) => path}
      rowHeight={28}
      className="p-1"
    >
      {({ name, path, isRepository }) => (
        <button
          type="button"
          onClick={() => onChoose(path)}
          className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover"
        >
          {isRepository ? <FolderGit2 className="text-accent" /> : <Folder className="text-muted" />}
          <span className="flex-1 truncate">{name}</span>
          {isRepository && <Badge tone="accent">repository</Badge>}
        </button>
      )}
    </VirtualList>
  );
}

/** For a browser, which has no dialog that returns a directory's path. */
export function DirectoryDialog(): ReactNode {
  const [path, setPath] = useState('');
  const [openError, setOpenError] = useState<{ path: string; message: string }>();
  const listing = useVersionedQuery(
    { queryKey: queries.repos.browse.key(), queryFn: ({ signal }) => listDirectories(path, signal) },
    { version: path, debounceMs: 80 },
  );
  const open = useAction(() =>
    openRepository(path.trim() || '~').catch((error: unknown) =>
      setOpenError({ path, message: getErrorMessage(error) }),
    ),
  );
  const parent = listing.data?.parent;
  return (
    <Dialog
      title="Open a repository"
      description="Choose a git repository on the machine where Jefe runs."
      onClose={closeOverlay}
      submit={{ label: 'Open', ...open }}
      footer={
        <Button icon={CornerLeftUp} disabled={!parent} onClick={() => setPath(parent ?? '')}>
          Up
        </Button>
      }
    >
      <Field label="Directory" error={openError?.path === path ? openError.message : null}>
        <Input
          className="font-mono text-xs"
          placeholder={listing.data?.path}
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
      </Field>
      <div className="flex h-64 flex-col rounded-lg border">
        {listing.data && <DirectoryList key={listing.data.path} listing={listing.data} onChoose={setPath} />}
        {listing.error && <p className="m-auto p-6 text-center wrap-anywhere text-muted">{listing.error.message}</p>}
        {!listing.data && !listing.error && <Loading />}
      </div>
    </Dialog>
  );
}
