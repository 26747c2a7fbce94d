import MarkdownIt from 'markdown-it';
import type { FoundItem } from './backlog-item.ts';

/** A bullet or a number, as Markdown or a word processor writes it. The group is its indentation. */
const LIST_MARKER = /^(\s*)(?:[-*+•–]|\d{1,6}[.)])\s+/;
const CHECKBOX = /^\[([ xX])\](?:\s+|$)/;
const HEADING_OR_RULE = /^\s*(?:#{1,6}\s|<!--|([-*_=])(?:\s?\1){2,200}\s*$)/;

/** Only block structure: an item's text stays as it was written. */
const parser = new MarkdownIt('zero').enable(['list', 'fence', 'heading']).disable(['inline', 'text_join']);

/**
 * Rewrites `lines` as strict Markdown with the same line numbers. Every list gets one marker, so that numbering cannot
 * split it, and starts at the margin, so that it is not a code block. A rule or a comment ends an item, as a heading does.
 */
function normalizeLines(lines: readonly string[]): string[] {
  let listIndent = Infinity;
  return lines.map((line, index) => {
    const indent = line.length - line.trimStart().length;
    const isHeading = HEADING_OR_RULE.test(line);
    if (!isHeading && LIST_MARKER.test(line)) listIndent = Math.min(listIndent, indent);
    else if (line && indent === 0 && (isHeading || !lines[index - 1]?.trim())) listIndent = Infinity;
    const strictLine = isHeading ? `${line.slice(0, indent)}#` : line.replace(LIST_MARKER, '$1- ');
    return strictLine.slice(Math.min(listIndent, indent));
  });
}

/** Returns the unchecked top-level items. The first paragraph is the description, and the rest is the details. */
function readMarkdownList(lines: readonly string[]): FoundItem[] {
  const tokens = parser.parse(normalizeLines(lines).join('\n'), {});
  // A code block directly after an item belongs to it, even if it is not indented.
  const fenceRanges = new Map(
    tokens.flatMap(({ type, level, map }) => (type === 'fence' && level === 0 && map ? [map] : [])),
  );
  return tokens.flatMap(({ type, level, map }, index) => {
    if (type !== 'list_item_open' || level !== 1 || !map) return [];
    const [start, end] = map;
    const firstBlock = tokens[index + 1];
    const detailsStart = (firstBlock?.type === 'paragraph_open' && firstBlock.map?.[1]) || start + 1;
    const text = lines
      .slice(start, detailsStart)
      .map((line, lineIndex) => (lineIndex === 0 ? line.replace(LIST_MARKER, '') : line).trim())
      .join(' ');
    const description = text.replace(CHECKBOX, '').trim();
    if (description === '' || CHECKBOX.exec(text)?.[1]?.trim()) return [];
    const details = lines.slice(detailsStart, fenceRanges.get(end) ?? end).filter((line) => line.trim());
    return { sourceLocation: `line ${start + 1}`, description, details: details.join('\n') };
  });
}

/** Reads `text` as a Markdown list, without its checked items, or else as one task per line. */
export function readListBacklog(text: string, isMarkdown: boolean): FoundItem[] {
  const lines = text.split('\n');
  const textLines = lines.flatMap((line, index) =>
    line.trim() === '' || HEADING_OR_RULE.test(line) ? [] : { line, index },
  );
  const itemCount = textLines.filter(({ line }) => LIST_MARKER.test(line)).length;
  const plainLineCount = textLines.filter(({ line }) => /^\S/.test(line) && !LIST_MARKER.test(line)).length;
  if (itemCount > 0 && (isMarkdown || itemCount >= plainLineCount)) return readMarkdownList(lines);
  return textLines.map(({ line, index }) => ({
    sourceLocation: `line ${index + 1}`,
    description: (LIST_MARKER.test(line) ? line.replace(LIST_MARKER, '').replace(CHECKBOX, '') : line).trim(),
  }));
}
