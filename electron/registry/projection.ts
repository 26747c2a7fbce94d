import type { Database, SqlValue, Statement } from 'sql.js';
import type { JournalEvent } from '#shared/domain/events.ts';
import { formatAttemptAuthor } from '#shared/domain/task.ts';
import type { EventHandler, LineLocation } from './journal-reader.ts';
import { createTag, getPartition, tokenizeText } from './terms.ts';

/** sql.js contains the whole database in memory, so events are only indexed here, and are read from the journal. */
export const SCHEMA = `
  CREATE TABLE tasks (
    number INTEGER PRIMARY KEY, key TEXT UNIQUE, plan TEXT, id TEXT, description TEXT, role TEXT, agent TEXT,
    status TEXT, verification_command TEXT
  );
  CREATE TABLE assignments (
    task TEXT, attempt INTEGER, agent TEXT, scope TEXT, verification_command TEXT, started_at INTEGER, deadline INTEGER
  );
  CREATE TABLE events (seq INTEGER PRIMARY KEY, task INTEGER, line INTEGER, offset INTEGER, length INTEGER);
  CREATE VIRTUAL TABLE event_words USING fts4(words, content="", matchinfo=fts3, order=desc, languageid=shelf);
`;

const STATEMENTS = {
  addTask: 'INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
  changeTask: `UPDATE tasks SET status = coalesce(?, status), agent = coalesce(?, agent), role = coalesce(?, role)
    WHERE key = ?`,
  changeSpec: 'UPDATE tasks SET description = ?, verification_command = ? WHERE key = ?',
  findTask: 'SELECT number, id, role, description FROM tasks WHERE key = ?',
  assign: `INSERT INTO assignments SELECT key, ?, agent, description, verification_command, ?, ? FROM tasks
    WHERE key = ?`,
  addEvent: 'INSERT INTO events VALUES (?, ?, ?, ?, ?)',
  addWords: 'INSERT INTO event_words (docid, shelf, words) VALUES (?, ?, ?)',
};

type Statements = Record<keyof typeof STATEMENTS, Statement>;

function runStatement(statement: Statement, ...values: (SqlValue | undefined)[]): void {
  statement.run(values.map((value) => value ?? null));
}

function projectTasks(sql: Statements, event: JournalEvent): void {
  if (event.type === 'plan.launched') {
    for (const { key, planId, id, spec, role, agent, status } of event.tasks) {
      runStatement(sql.addTask, key, planId, id, spec.scope, role, agent ?? spec.agent, status, spec.verify);
    }
  } else if (event.type === 'attempt.started') {
    const { number, startedAt, deadlineAt } = event.attempt;
    runStatement(sql.changeTask, event.to, formatAttemptAuthor(event.attempt), null, event.key);
    runStatement(sql.assign, number, startedAt, deadlineAt, event.key);
  } else if (event.type === 'task.moved' || event.type === 'task.changed') {
    const { agent, role, spec } = event.change ?? {};
    runStatement(sql.changeTask, 'to' in event ? event.to : null, event.attempt?.agent ?? agent, role, event.key);
    if (spec) runStatement(sql.changeSpec, spec.scope, spec.verify, event.key);
  }
}

function projectEvent(sql: Statements, event: JournalEvent, { line, offset, length }: LineLocation): void {
  const { seq, type, topic, message, planId, key } = event;
  const [task, taskId, role, description] = key === undefined ? [] : (sql.findTask.get([key]) as string[]);
  runStatement(sql.addEvent, seq, task, line, offset, length);
  // An attempt's event indexes the task's description, and a launch event indexes the plan's goal.
  const searchText = type === 'plan.launched' ? event.plan.goal : type === 'attempt.started' ? description : '';
  const tags = [createTag('topic', topic), createTag('plan', planId), createTag('task', key), createTag('role', role)];
  runStatement(
    sql.addWords,
    seq,
    getPartition(seq),
    [...tokenizeText([message, taskId, searchText].join(' ')), ...tags].join(' '),
  );
}

/** Turns events into rows. `free` it before the database is saved, which ends every prepared statement. */
export function createProjector(database: Database): { project: EventHandler; free(): void } {
  const prepared = Object.entries(STATEMENTS).map(([name, text]) => [name, database.prepare(text)] as const);
  const sql = Object.fromEntries(prepared) as Statements;
  return {
    project(event, location) {
      projectTasks(sql, event);
      projectEvent(sql, event, location);
    },
    free: () => prepared.forEach(([, statement]) => statement.free()),
  };
}
