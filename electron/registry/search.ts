import { closeSync, openSync, readSync } from 'node:fs';
import type { Database, SqlValue } from 'sql.js';
import type { JournalEvent, TraceEntry } from '#shared/domain/events.ts';
import type { TraceQuery } from './history-protocol.ts';
import { createDamageError } from './journal-reader.ts';
import { parseLine } from './lines.ts';
import { getPartition, createTag, tokenizeText } from './terms.ts';

const MAX_WORD_COUNT = 16;
/** If all terms are common but never occur together, probing for a rare one would double the work. */
const MAX_RARE_TERM_PROBES = 3;

/** An event's number, where its line is in the journal, and its task's id and role. */
type Hit = [seq: number, line: number, offset: number, length: number, taskId: string | null, role: string | null];

type Bounds = Required<Pick<TraceQuery, 'after' | 'before' | 'limit'>>;

function buildSearchTerms({ text = '', planId, key, role, topics = [] }: TraceQuery): string[] {
  const words = tokenizeText(text).slice(0, MAX_WORD_COUNT);
  const anyTopic = topics.length > 0 ? `(${topics.map((topic) => createTag('topic', topic)).join(' OR ')})` : '';
  const tags = [createTag('task', key), createTag('plan', planId), createTag('role', role), anyTopic];
  return [...tags.filter(Boolean), ...words.map((word) => `${word}*`)];
}

function queryColumn(database: Database, sql: string, values: SqlValue[]): number[] {
  return (database.exec(sql, values)[0]?.values ?? []).flat() as number[];
}

function findMatchingSeqs(database: Database, terms: readonly string[], { after, before, limit }: Bounds): number[] {
  const searchPartition = (partition: number, match: string, maxCount = 1): number[] =>
    queryColumn(
      database,
      `SELECT docid FROM event_words WHERE words MATCH ? AND shelf = ? AND docid > ? AND docid < ?
        ORDER BY docid DESC LIMIT ?`,
      [match, partition, after, before, maxCount],
    );
  const found: number[] = [];
  // A term that one partition lacks is probably rare. Matching it first avoids loading the common ones.
  let rareTerm: string | undefined;
  let remainingProbes = MAX_RARE_TERM_PROBES;
  for (
    let partition = getPartition(before - 1);
    partition >= getPartition(after) && found.length < limit;
    partition--
  ) {
    if (rareTerm && searchPartition(partition, rareTerm).length === 0) continue;
    const matches = searchPartition(partition, terms.join(' '), limit - found.length);
    if (matches.length === 0 && remainingProbes-- > 0)
      rareTerm ??= terms.find((term) => searchPartition(partition, term).length === 0);
    found.push(...matches);
  }
  return found;
}

function findHits(database: Database, query: TraceQuery): Hit[] {
  const [last = 0] = queryColumn(database, 'SELECT coalesce(max(seq), 0) FROM events', []);
  const after = Math.max(0, query.after ?? 0);
  const before = Math.min(last + 1, query.before ?? Infinity);
  const terms = buildSearchTerms(query);
  const found =
    terms.length > 0
      ? findMatchingSeqs(database, terms, { after, before, limit: query.limit })
      : Array.from({ length: Math.min(query.limit, before - after - 1) }, (_, index) => before - 1 - index);
  const [result] = database.exec(
    `SELECT seq, line, offset, length, id, role FROM events LEFT JOIN tasks ON number = task
      WHERE seq IN (${found.join(', ')}) ORDER BY seq DESC`,
  );
  return (result?.values ?? []) as Hit[];
}

function readEntries(journal: string, hits: readonly Hit[]): TraceEntry[] {
  const file = openSync(journal, 'r');
  let read: { line: number; batch: JournalEvent[] | null } | undefined;
  try {
    return hits.map(([seq, line, offset, length, taskId, role]) => {
      if (read?.line !== line) {
        const bytes = Buffer.alloc(length);
        readSync(file, bytes, 0, length, offset);
        read = { line, batch: parseLine(bytes) };
      }
      const event = read.batch?.[seq - (read.batch[0]?.seq ?? 0)];
      if (event?.seq !== seq) throw createDamageError(journal, line, `event ${seq} is no longer there.`);
      const { at, type, code, topic, message, planId = null, key = null, attemptNumber = null } = event;
      const wait = event.type === 'task.changed' ? event.change?.wait : null;
      return {
        seq,
        at,
        type,
        code,
        topic,
        message,
        planId,
        key,
        attemptNumber,
        taskId,
        role,
        status: 'to' in event ? event.to : null,
        ...(wait && { waitCode: wait.code }),
      };
    });
  } finally {
    closeSync(file);
  }
}

/** Events that pass every filter and have a word beginning with each word of `text`, newest first. */
export function searchEvents(database: Database, journal: string, query: TraceQuery): TraceEntry[] {
  if (query.text?.trim() && tokenizeText(query.text).length === 0) return [];
  return readEntries(journal, findHits(database, query));
}
