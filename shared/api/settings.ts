import * as z from 'zod';
import { settingsFileSchema, type Settings, type SettingsFile } from '../contracts/settings.ts';
import type { Violation } from '../contracts/violations.ts';
import type { AgentProbe } from '../domain/agent.ts';
import type { GateResult } from '../domain/gate.ts';
import { repoInput, procedure, returns } from './base.ts';

export const settingsFileNameSchema = z.enum(['user', 'repository']);

export type SettingsFileName = z.infer<typeof settingsFileNameSchema>;

export interface SettingsView {
  /** Defaults, then what was detected, then the user's settings, then `jefe.json`. */
  effective: Settings;
  detected: SettingsFile;
  user: SettingsFile;
  repository: SettingsFile;
  warnings: Violation[];
  /** The paths of the repository's own role files, which trust covers too. */
  roleFiles: string[];
  /** `fingerprint` names every command that the settings would run, and the text of `roleFiles`. */
  trust: { trusted: boolean; fingerprint: string };
}

export interface DoctorCheck {
  name: string;
  ok: boolean;
  /** Set with `ok` when Jefe works, but `detail` names something to fix. */
  warning?: boolean;
  detail: string;
}

/** The results of the project's commands on the tip of `branch`. */
export interface TargetCheck {
  branch: string;
  gates: GateResult[];
}

export interface Diagnosis {
  checks: DoctorCheck[];
  agents: AgentProbe[];
}

export interface DiskUse {
  workspaces: number;
  workspaceBytes: number;
  recordBytes: number;
  journalBytes: number;
  keptRefs: number;
  /** Workspaces that only the user deletes, each with the files, branches and stash entries that exist nowhere else. */
  retainedWorkspaces: { path: string; items: string[] }[];
}

export const settings = {
  read: procedure.input(repoInput).output(returns<SettingsView>()),
  /** Replaces one file's values and keeps its comments. */
  write: procedure
    .input(
      repoInput.extend({
        file: settingsFileNameSchema,
        values: settingsFileSchema,
        /** An agent that moves into the user's file. Its masked variables get their effective values. */
        movedAgent: z.string().optional(),
      }),
    )
    .output(returns<SettingsView>()),
  /** Consents to the commands that the person saw; without a fingerprint, to the present ones. */
  trust: procedure.input(repoInput.extend({ fingerprint: z.string().optional() })).output(returns<SettingsView>()),
  doctor: procedure.input(repoInput).output(returns<Diagnosis>()),
  /** Runs `setup` and every command gate on the checkout's branch, uncached. Requires trust. */
  checkTarget: procedure.input(repoInput).output(returns<TargetCheck>()),
};

export const disk = {
  getUsage: procedure.input(repoInput).output(returns<DiskUse>()),
  /** Frees idle workspaces and what merged tasks left. Unmerged work stays. */
  free: procedure.input(repoInput).output(returns<{ before: DiskUse; after: DiskUse }>()),
};
