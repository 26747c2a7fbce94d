import type { Detected, Ecosystem, Project } from './project.ts';

const WORKSPACE_TABLE = /^\s*\[workspace[\].]/m;

function detectCargo({ names }: Project): Detected {
  if (!names.includes('Cargo.toml')) return {};
  const locked = names.includes('Cargo.lock') ? ' --locked' : '';
  return {
    setup: `cargo fetch${locked}`,
    build: `cargo build --workspace${locked}`,
    test: `cargo test --workspace${locked}`,
  };
}

/** A crate under a workspace is a member or is excluded on purpose, unless it is a workspace itself. */
async function coversCrate({ read }: Project, subdirectory: string): Promise<boolean> {
  return (
    WORKSPACE_TABLE.test(await read('Cargo.toml')) && !WORKSPACE_TABLE.test(await read(`${subdirectory}/Cargo.toml`))
  );
}

export const cargo: Ecosystem = { manifests: ['Cargo.toml'], detect: detectCargo, covers: coversCrate };
