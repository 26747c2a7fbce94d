import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { listJsonBlocks } from './fences.ts';
import { createLineError, normalizeText, readTextFile, assertWithinInputLimits } from './text-files.ts';

const PARSE_OPTIONS = { allowTrailingComma: true };

const SYNTAX_ERROR_MESSAGES: Record<string, string> = {
  InvalidSymbol: 'this is not JSON; names and text go in straight double quotes',
  InvalidNumberFormat: 'this is not a number',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'more follows the end of the JSON',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a closing quote is missing; write a line break inside text as \\n',
  UnexpectedEndOfNumber: 'a number is not finished',
  InvalidUnicode: '\\u needs four hexadecimal digits; write a backslash as \\\\',
  InvalidEscapeCharacter: 'a backslash must be written as \\\\',
  InvalidCharacter: 'a string contains a control character; write a tab as \\t',
};

/** Throws at the first syntax error, and before the nesting could overflow the stack. */
function assertValidJson(json: string, sourceName: string, firstLine: number): void {
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number): void => {
    if (++depth <= LIMITS.nesting) return;
    throw createLineError(
      sourceName,
      firstLine + line,
      `it is nested more than ${LIMITS.nesting} levels deep.`,
      'json_too_deep',
    );
  };
  const leave = (): void => void depth--;
  visit(
    json,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(name, _offset, _length, line) {
        // The parser would make it the object's prototype, whose fields no screen shows.
        if (name === '__proto__')
          throw createLineError(sourceName, firstLine + line, '"__proto__" cannot be a name.', 'json_forbidden_name');
      },
      onError(code, offset, _length, line) {
        const excerpt = json.slice(offset, offset + 24).split('\n')[0];
        const cause = SYNTAX_ERROR_MESSAGES[printParseErrorCode(code)] ?? 'this is not JSON';
        throw createLineError(
          sourceName,
          firstLine + line,
          `${cause} (${excerpt ? `at ${excerpt}` : 'at the end'}).`,
          'invalid_json',
        );
      },
    },
    PARSE_OPTIONS,
  );
}

/** JSON with comments and trailing commas, which starts at `firstLine` of its source. */
export function parseBareJson(json: string, sourceName: string, firstLine: number = 1): unknown {
  assertValidJson(json, sourceName, firstLine);
  return parse(json, [], PARSE_OPTIONS);
}

/** Parses `source` as JSON with comments, which may be in a Markdown code fence. */
export function parseJson(source: string, sourceName: string): unknown {
  assertWithinInputLimits(source, sourceName);
  const text = normalizeText(source);
  if (text.trim() === '') throw new UserError(`${sourceName} is empty. It must contain JSON.`, { code: 'empty_input' });
  const [block, second] = listJsonBlocks(text);
  if (second)
    throw createLineError(
      sourceName,
      second.line,
      'this is a second block of JSON. Keep only one.',
      'multiple_json_blocks',
    );
  return block ? parseBareJson(block.text, sourceName, block.line + 1) : parseBareJson(text, sourceName);
}

export async function readJsonFile(path: string): Promise<unknown> {
  return parseJson(await readTextFile(path), path);
}
