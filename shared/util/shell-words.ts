import { parse, quote } from 'shell-quote';

/** A quoted string or an escaped character, in the first group; or any other character that a shell may interpret. */
const SHELL_SYNTAX = /(\$'(?:\\[^]|[^'\\])*'|'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^])|['"\\$#*?|&;()<>]/g;

/** Quotes `word` for a POSIX shell. A word that needs no quoting, such as `--model=a/b`, is returned unchanged. */
export function quoteShellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : quote([word]);
}

export function joinShellWords(words: readonly string[]): string {
  return words.map(quoteShellWord).join(' ');
}

/**
 * Splits `text` into words by POSIX quoting. Variables, globs and operators are literal text. Returns null if a quote is
 * not closed or `text` ends with a backslash.
 */
export function splitShellWords(text: string): string[] | null {
  let isComplete = true;
  const literalText = text.replace(SHELL_SYNTAX, (syntax, quoted?: string) => {
    if (quoted?.startsWith('"'))
      return quoted.replace(/(\\[^])|\$/g, (dollar, escape?: string) => escape ?? `\\${dollar}`);
    isComplete &&= !/^['"\\]$/.test(syntax);
    return quoted ?? `\\${syntax}`;
  });
  return isComplete ? (parse(literalText) as string[]) : null;
}
