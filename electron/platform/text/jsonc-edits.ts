import { isDeepStrictEqual } from 'node:util';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  parseTree,
  type Edit,
  type JSONPath,
  type Node,
} from 'jsonc-parser';
import { isRecord } from '#shared/contracts/shape.ts';

// jsonc-parser's `modify` inserts between a value and its trailing comment, and deletes the comments in and beside
// what it removes. These functions compute the ranges from its syntax tree and scanner instead.

interface Token {
  offset: number;
  content: string;
}

const getEndOffset = ({ offset, length }: Node): number => offset + length;
const createInsertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const isComment = ({ content }: Token): boolean => content.startsWith('/');
const getIndentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function findNode(text: string, path: JSONPath): Node {
  return findNodeAtLocation(parseTree(text) as Node, path) as Node;
}

/** Includes whitespace, line breaks and comments. */
function listTokens(text: string, startOffset: number, endOffset: number): Token[] {
  const scanner = createScanner(text, false);
  scanner.setPosition(startOffset);
  const tokens: Token[] = [];
  while (scanner.getPosition() < endOffset) {
    const offset = scanner.getPosition();
    scanner.scan();
    tokens.push({ offset, content: text.slice(offset, scanner.getPosition()) });
  }
  return tokens;
}

/** Lists the tokens between the child of `container` at `index` and the one before it, or the brackets. */
function listTokensBefore(text: string, container: Node, index: number): Token[] {
  const [previous, next] = [container.children?.[index - 1], container.children?.[index]];
  const startOffset = previous ? getEndOffset(previous) : container.offset + 1;
  return listTokens(text, startOffset, next?.offset ?? getEndOffset(container) - 1);
}

function findComma(tokens: readonly Token[]): Token | undefined {
  return tokens.find(({ content }) => content === ',');
}

function getLineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

/** Inserts `value` as child `index` of `container`; in an object, as the property `name`. */
function insertChild(text: string, container: Node, index: number, value: unknown, name?: string): string {
  const [previous, next] = [container.children?.[index - 1], container.children?.[index]];
  const tokens = listTokensBefore(text, container, index);
  const comma = findComma(tokens);
  const prefix = name === undefined ? '' : `${JSON.stringify(name)}: `;
  const suffix = next || comma ? ',' : '';
  const separators = previous && !comma ? [createInsertion(getEndOffset(previous), ',')] : [];
  const sibling = previous ?? next;
  const outerIndent = getLineIndent(text, container.offset);
  const indent = sibling ? getLineIndent(text, sibling.offset) : outerIndent + getIndentUnit(text);
  const line = `\n${indent}${prefix}${JSON.stringify(value, null, getIndentUnit(text)).replaceAll('\n', `\n${indent}`)}`;

  // Comments on the previous child's line stay with it, and those above `next` stay with `next`.
  const lineBreaks = tokens.filter(({ content, offset }) => content === '\n' && offset > (comma?.offset ?? -1));
  const endOffset = next?.offset ?? getEndOffset(container) - 1;
  const contentEndOffset = text.slice(0, endOffset).trimEnd().length;
  const lineBreak = lineBreaks.find(({ offset }) => next || offset >= contentEndOffset);
  const inline = `${prefix}${JSON.stringify(value)}${suffix}`;
  let insertion: Edit;
  if (lineBreak) insertion = createInsertion(lineBreak.offset, `${line}${suffix}`);
  else if (!sibling && name !== undefined) insertion = createInsertion(contentEndOffset, `${line}\n${outerIndent}`);
  else if (next) insertion = createInsertion(next.offset, `${inline} `);
  else insertion = createInsertion(contentEndOffset, previous ? ` ${inline}` : inline);
  return applyEdits(applyEdits(text, [insertion]), separators);
}

/** Removes the property or array element `child`. The comments in it and beside it remain. */
function removeChild(text: string, child: Node): string {
  const container = child.parent as Node;
  const index = container.children?.indexOf(child) ?? 0;
  const comma =
    findComma(listTokensBefore(text, container, index + 1)) ?? findComma(listTokensBefore(text, container, index));
  const hasAdjacentComma = comma?.offset === getEndOffset(child);
  const commaEdits = comma && !hasAdjacentComma ? [{ offset: comma.offset, length: 1, content: '' }] : [];
  const following = text.slice(getEndOffset(child) + (hasAdjacentComma ? 1 : 0)).replace(/^[ \t]+/, '');
  const endsLine = following.startsWith('\n');
  const lineStart = `\n${getLineIndent(text, child.offset)}`;
  const comments = listTokens(text, child.offset, getEndOffset(child)).filter(isComment);
  const content = comments.map((comment) => comment.content).join(lineStart);
  // The line goes too, unless what follows on it would then join a comment on the line before.
  const offset = endsLine && !content ? text.slice(0, child.offset).trimEnd().length : child.offset;
  const length = text.length - following.length - offset;
  return applyEdits(text, [
    { offset, length, content: content && !endsLine ? content + lineStart : content },
    ...commaEdits,
  ]);
}

/** Elements that are in both arrays are not rewritten, so each stays beside its comment. */
function updateArray(text: string, path: JSONPath, before: readonly unknown[], after: readonly unknown[]): string {
  const remaining = [...before];
  const includes = (values: readonly unknown[], value: unknown): boolean =>
    values.some((other) => isDeepStrictEqual(other, value));
  for (let index = 0; index < after.length || remaining.length > 0;) {
    const isRemoved = remaining.length > 0 && !includes(after.slice(index), remaining[0]);
    const isAdded = index < after.length && !includes(remaining, after[index]);
    if ((isRemoved && isAdded) || isDeepStrictEqual(remaining[0], after[index])) {
      text = updateJsonc(text, remaining.shift(), after[index], [...path, index++]);
    } else if (isRemoved) {
      text = removeChild(text, findNode(text, [...path, index]));
      remaining.shift();
    } else {
      text = insertChild(text, findNode(text, path), index, after[index++]);
    }
  }
  return text;
}

/**
 * Edits `text`, whose value at `path` is `before`, so that the value is `after`. Comments, layout and properties that
 * `before` omits are preserved. `text` must be valid, with LF line endings.
 */
export function updateJsonc(text: string, before: unknown, after: unknown, path: JSONPath = []): string {
  if (isDeepStrictEqual(before, after)) return text;
  if (Array.isArray(before) && Array.isArray(after)) return updateArray(text, path, before, after);
  if (isRecord(before) && isRecord(after)) {
    return Object.keys({ ...after, ...before }).reduce(
      (edited, name) => updateJsonc(edited, before[name], after[name], [...path, name]),
      text,
    );
  }
  if (before === undefined) {
    const container = findNode(text, path.slice(0, -1));
    return insertChild(text, container, container.children?.length ?? 0, after, String(path.at(-1)));
  }
  const node = findNode(text, path);
  if (after === undefined) return removeChild(text, node.parent as Node);
  return applyEdits(text, [{ offset: node.offset, length: node.length, content: JSON.stringify(after) }]);
}
