export type SandboxKind = 'bubblewrap' | 'seatbelt' | 'none';

/** The result of probing this machine for a sandbox. */
export interface SandboxStatus {
  kind: SandboxKind;
  /** Why `kind` is `none`; otherwise null. */
  reason: string | null;
  /** The command that installs or enables the sandbox, where there is one. */
  installCommand: string | null;
}

/** Why a command that passes in the user's checkout fails in a workspace. */
export interface FailureCause {
  code:
    | 'ignored_file'
    | 'variable'
    | 'host_port'
    | 'network'
    | 'hidden_path'
    | 'read_only_path'
    | 'sandbox_required'
    | 'sandbox_error';
  /** What the command needs, as a sentence. */
  message: string;
  /** The one change that provides it, as a sentence. */
  fix: string;
}
