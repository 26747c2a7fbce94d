import type { SettingsView } from '#shared/api/settings.ts';
import { DEFAULT_SETTINGS, type Settings } from '#shared/contracts/settings.ts';
import type { Role } from '#shared/domain/planning.ts';
import { UserError } from '#shared/util/errors.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { loadRoles } from '../roles/roles.ts';
import { grantTrust } from './trust.ts';
import { readSettings } from './view.ts';

export interface TrustedSettings {
  settings: Settings;
  roles: Role[];
}

/** Reads a repository's settings, and keeps the last ones that the user trusted. */
export class SettingsStore {
  /** An edit that the user has not trusted does not change these. */
  trusted: TrustedSettings = { settings: DEFAULT_SETTINGS, roles: [] };
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  async read(): Promise<SettingsView> {
    const view = await readSettings(this.#repository);
    if (view.trust.trusted) this.trusted = { ...this.trusted, settings: view.effective };
    return view;
  }

  async grantTrust(fingerprint: string): Promise<void> {
    await grantTrust(this.#repository, fingerprint);
    // Reading trusted settings records their layers, which a later change to the user's settings needs.
    await this.read();
  }

  /** Throws a `UserError` unless the present commands are trusted. */
  async requireTrust(): Promise<SettingsView> {
    const [view, roles] = await Promise.all([this.read(), loadRoles(this.#repository.root)]);
    if (!view.trust.trusted) {
      throw new UserError(
        `This repository's commands are not trusted as they stand. Review them, then trust them in the dashboard or with "jefe trust".`,
        { code: 'untrusted_settings' },
      );
    }
    this.trusted = { ...this.trusted, roles };
    return view;
  }
}
