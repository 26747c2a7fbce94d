import type { Files } from './repository.ts';

/** Ten lines of TypeScript, two of which depend on the version. */
const generateBlock = (number: number, version: string) => `/** Adds up the orders of account ${number}, in cents. */
export function total${number}(orders: readonly Order[], rate = ${number % 97}): number {
  const open = orders.filter((order) => order.state !== '${version}' && order.cents > ${number});
  if (open.length === 0) return 0;
  let sum = 0;
  for (const { cents, quantity } of open) sum += cents * quantity;
  log.debug(\`account ${number} has \${open.length} orders\`, { stage: '${version}' });
  return Math.round(sum * (1 + rate / 100));
}

`;

/** Each block shows its ten lines, and two of them twice. */
const DIFF_LINES_IN_BLOCK = 12;

/** Source files such that any two versions differ by a patch of at least `lines` lines, with changed words to mark. */
export function generateSourceFiles(version: string, lines: number, fileCount: number): Files {
  const blocks = Math.ceil((lines / fileCount + 3) / DIFF_LINES_IN_BLOCK);
  const content = (file: number) =>
    Array.from({ length: blocks }, (_, index) => generateBlock(file * blocks + index, version));
  return Object.fromEntries(
    Array.from({ length: fileCount }, (_, file) => [`src/part${file % 7}/orders${file}.ts`, content(file).join('')]),
  );
}
