import wrapAnsi from 'wrap-ansi';
import { SUBJECT_LABEL } from '#shared/domain/agent.ts';
import { formatAttemptAuthor, getSavedAttempt, type Task } from '#shared/domain/task.ts';
import { truncate } from '#shared/util/text.ts';

const SUBJECT_LENGTH = 72;
const WRAP_COLUMN = 72;
/** The limit of commitlint's conventional preset for every line, in UTF-16 code units. */
const MAX_LINE_LENGTH = 100;

const PROPOSAL = new RegExp(`^[ \\t*_>-]*${SUBJECT_LABEL}[ \\t*_]*(\\S.*)$`, 'gim');

const collapseWhitespace = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

function truncateAtWord(line: string, maxLength: number): string {
  return line.length <= maxLength ? line : truncate(line, maxLength).replace(/[\s,;:]+\S*…$/, '…');
}

/** Wraps a `line` that exceeds `MAX_LINE_LENGTH`, and starts each continuation line with `indent`. */
function wrapLine(line: string, indent: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  // A word such as a URL is split only if it exceeds the limit by itself.
  const chunkPattern = new RegExp(`.{1,${MAX_LINE_LENGTH - indent.length}}(?<![\\ud800-\\udbff])`, 'gs');
  const rows = wrapAnsi(line, WRAP_COLUMN).split('\n');
  return rows.flatMap((row) => row.match(chunkPattern) ?? []).join(`\n${indent}`);
}

function formatBody(scope: string): string {
  const wrapped = scope.split(/\r?\n/).map((line) => {
    const indent = /^ {0,20}/.exec(line)?.[0] ?? '';
    return line.length > MAX_LINE_LENGTH ? indent + wrapLine(line, indent) : line;
  });
  // Git's tools take a line that starts with three dashes for the end of the message, and would miss the trailers.
  return wrapped.join('\n').replace(/^---.*/gm, (line) => ` ${wrapLine(` ${line}`, ' ').trimStart()}`);
}

function parseProposedSubject(answer: string): string {
  const proposal = [...answer.matchAll(PROPOSAL)].at(-1)?.[1];
  const subject = collapseWhitespace(proposal ?? '').replace(/^([`"])(.+)\1$/, '$2');
  return truncateAtWord(subject.replace(/\.+$/, ''), MAX_LINE_LENGTH);
}

function deriveSubject(scope: string): string {
  const [firstSentence = ''] = scope.trim().split(/\n|(?<=\p{L}{3}|\.\w{2,})\.\s/u, 1);
  return truncateAtWord(collapseWhitespace(firstSentence).replace(/\.$/, ''), SUBJECT_LENGTH);
}

/** The subject that the agent proposed or the task's first sentence, then the task in full, then who did it. */
export function buildCommitMessage(task: Task, answer: string): string {
  const scope = task.spec.scope.replaceAll('\0', '').trim();
  const subject = parseProposedSubject(answer) || deriveSubject(scope) || collapseWhitespace(task.id);
  const trailers = {
    'Jefe-Plan': task.planId,
    'Jefe-Task': task.id,
    'Jefe-Role': task.role,
    'Jefe-Agent': formatAttemptAuthor(getSavedAttempt(task)),
  };
  // Git unfolds a trailer whose continuation lines start with whitespace.
  const lines = Object.entries(trailers).map(([name, value]) => wrapLine(`${name}: ${collapseWhitespace(value)}`, ' '));
  const body = scope.replace(/\.$/, '') === subject ? [] : [formatBody(scope)];
  return `${[subject, ...body, lines.join('\n')].join('\n\n')}\n`;
}
