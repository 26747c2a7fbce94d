import { join } from 'node:path';
import { nativeImage, type NativeImage } from 'electron';
import { resourcesDirectory } from '#electron/platform/fs/locations.ts';

/** Electron finds the `@2x` files itself, and macOS recolours an image whose name ends in `Template`. */
export function loadIcon(name: 'icon' | 'tray' | 'trayTemplate' | 'badge'): NativeImage {
  return nativeImage.createFromPath(join(resourcesDirectory, 'icons', `${name}.png`));
}
