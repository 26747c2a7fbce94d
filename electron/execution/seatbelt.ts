import type { Mount, SandboxPolicy } from './sandbox-policy.ts';

export const SEATBELT_PROGRAM = '/usr/bin/sandbox-exec';

const formatSubpath = (path: string): string => `(subpath ${JSON.stringify(path)})`;

/** Returns the Seatbelt profile for `policy`. Of two rules that match an operation, the later one applies. */
export function buildSeatbeltProfile(policy: SandboxPolicy): string {
  const { scratch, mounts, hiddenPaths, replacedFiles, hasNetwork } = policy;
  const sources = [scratch.temporaryDirectory, ...[...mounts, ...replacedFiles].map(({ source }) => source)];
  const getWriteRule = ({ source, isWritable }: Mount): string =>
    `(${isWritable ? 'allow' : 'deny'} file-write* ${formatSubpath(source)})`;
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    `(allow file-write* (subpath "/dev") ${formatSubpath(scratch.temporaryDirectory)})`,
    ...mounts.toSorted((a, b) => a.source.length - b.source.length).map(getWriteRule),
    ...[...hiddenPaths, ...replacedFiles.map(({ path }) => path)].map(
      (path) => `(deny file-read-data ${formatSubpath(path)})`,
    ),
    ...sources.map((path) => `(allow file-read-data ${formatSubpath(path)})`),
    '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))',
    '(deny appleevent-send)',
    '(deny network-outbound)',
    ...sources.map((path) => `(allow network-outbound (remote unix-socket ${formatSubpath(path)}))`),
    hasNetwork
      ? '(allow network-outbound (remote ip "*:*") (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))'
      : '(allow network-outbound (remote ip "localhost:*"))',
  ].join('\n');
}
