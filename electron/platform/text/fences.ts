export interface FencedBlock {
  language: string;
  text: string;
  /** The line of the opening fence, from 1. */
  line: number;
}

/** CommonMark requires a closing fence on its own line, but no line of JSON can end with one. */
function endsWithClosingFence(line: string, fence: string): boolean {
  const text = line.trimEnd();
  return text.endsWith(fence) && /[}\]]$/.test(text.slice(0, -fence.length).trimEnd());
}

/** Markdown's fenced code blocks. One that is never closed runs to the end, as in CommonMark. */
function listFencedBlocks(markdown: string): FencedBlock[] {
  const blocks: FencedBlock[] = [];
  let open: { fence: string; block: FencedBlock } | null = null;
  for (const [index, line] of markdown.split('\n').entries()) {
    const [, fence, info = ''] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (open && fence?.startsWith(open.fence) && info.trim() === '') {
      open = null;
    } else if (open && endsWithClosingFence(line, open.fence)) {
      open.block.text += `${line.trimEnd().slice(0, -open.fence.length)}\n`;
      open = null;
    } else if (open) {
      open.block.text += `${line}\n`;
    } else if (fence && !info.includes('`')) {
      open = { fence, block: { language: info.trim().toLowerCase(), text: '', line: index + 1 } };
      blocks.push(open.block);
    }
  }
  return blocks;
}

/** Text that is one fenced block and nothing else, without the fence. Every line keeps its number. */
export function removeCodeFence(text: string): string {
  const [block, second] = /^\s*(```|~~~)/.test(text) && /(```|~~~)$/.test(text.trimEnd()) ? listFencedBlocks(text) : [];
  return block && !second ? '\n'.repeat(block.line) + block.text : text;
}

export function listJsonBlocks(markdown: string): FencedBlock[] {
  if (!markdown.includes('```') && !markdown.includes('~~~')) return [];
  return listFencedBlocks(markdown).filter(
    ({ language, text }) => language.startsWith('json') || /^\s*(\{\s*["/]|\[\s*[{"])/.test(text),
  );
}
