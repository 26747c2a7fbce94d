import { Diff2HtmlUI } from 'diff2html/lib-esm/ui/js/diff2html-ui-base.js';
import hljs from 'highlight.js/lib/common';

/** Minified code and data gain little from colour, and some grammars are slow on them. */
const MAX_HIGHLIGHT_LENGTH = 12_000;

/** Colours a drawn slice by its file's extension, or by a name such as `Makefile`. */
export function highlightSlice(target: HTMLElement, path: string): void {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? '';
  if (!hljs.getLanguage(language) || target.textContent.replace(/\s+/g, '').length > MAX_HIGHLIGHT_LENGTH) return;
  target.querySelector('.d2h-file-wrapper')?.setAttribute('data-lang', language);
  new Diff2HtmlUI(target, [], { highlightLanguages: new Map([[language, language]]) }, hljs).highlightCode();
}
