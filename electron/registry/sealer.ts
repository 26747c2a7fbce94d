import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { maskedTexts, maskText, replaceStrings, type FieldPath } from './record-masking.ts';
import { createWriteError, OWNER_ONLY_FILE } from './store-files.ts';

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** A stored record. `sealed` has the encrypted original of each string that is masked in it. */
type Sealed<Value> = Value & { sealed?: [path: FieldPath, ciphertext: string][] };

/** Converts records to and from their stored form, in which secrets are masked, so that commands still run as typed. */
export class Sealer {
  readonly #keyPath: string;
  #key: Buffer | undefined;

  constructor(storeDir: string) {
    this.#keyPath = join(storeDir, 'secrets.key');
  }

  /** Returns the stored form of `record`, which is `record` itself if it contains no secret. */
  seal<Value extends object>(record: Value): Sealed<Value> {
    return this.#sealWith(record, maskText);
  }

  /** Like `seal`, without a scan, for a `record` whose strings have all been through `seal` or `unseal`. */
  reseal<Value extends object>(record: Value): Sealed<Value> {
    return maskedTexts.size === 0 ? record : this.#sealWith(record, (text) => maskedTexts.get(text) ?? text);
  }

  /** Restores the original strings of `record` in place. A string stays masked if the key file was deleted. */
  unseal<Value extends object>(record: Sealed<Value>): Value {
    if (!record.sealed) return record;
    for (const [path, ciphertext] of record.sealed) {
      const text = this.#decrypt(ciphertext);
      if (text === null) continue;
      const parent = path.slice(0, -1).reduce<object>((value, field) => Reflect.get(value, field), record);
      const field = path.at(-1) ?? '';
      maskedTexts.set(text, Reflect.get(parent, field));
      Reflect.set(parent, field, text);
    }
    delete record.sealed;
    return record;
  }

  #sealWith<Value extends object>(record: Value, mask: (text: string) => string): Sealed<Value> {
    const sealed: [FieldPath, string][] = [];
    const maskedRecord = replaceStrings(record, (text, path) => {
      const masked = mask(text);
      if (masked === text) return text;
      maskedTexts.set(text, masked);
      sealed.push([[...path], this.#encrypt(text)]);
      return masked;
    });
    return sealed.length === 0 ? record : { ...maskedRecord, sealed };
  }

  #readKey(): Buffer | undefined {
    if (!this.#key && existsSync(this.#keyPath)) this.#key = readFileSync(this.#keyPath);
    return this.#key?.length === KEY_BYTES ? this.#key : undefined;
  }

  #createKey(): Buffer {
    const key = randomBytes(KEY_BYTES);
    try {
      writeFileAtomic.sync(this.#keyPath, key, { mode: OWNER_ONLY_FILE });
    } catch (error) {
      throw createWriteError(this.#keyPath, error);
    }
    return (this.#key = key);
  }

  #encrypt(text: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.#readKey() ?? this.#createKey(), iv);
    // JSON preserves a lone surrogate, which UTF-8 does not.
    const body = Buffer.concat([cipher.update(JSON.stringify(text)), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), body]).toString('base64');
  }

  #decrypt(ciphertext: string): string | null {
    const key = this.#readKey();
    if (!key) return null;
    const bytes = Buffer.from(ciphertext, 'base64');
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES));
      decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
      return JSON.parse(
        Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString(),
      );
    } catch {
      // The record was sealed with a key that has been replaced.
      return null;
    }
  }
}
