import { readLogPage } from '#electron/registry/logs.ts';
import { readRecordText } from '#electron/registry/records.ts';
import { readTranscriptPage, searchTranscript } from '#electron/registry/transcripts.ts';
import { owner, type OwnerContext } from './base.ts';

const getStoreDirectory = ({ engine }: OwnerContext): string => engine.repository.storeDir;

export const records = {
  text: owner.records.text.handler(({ input, context }) =>
    readRecordText(getStoreDirectory(context), input.id, input.part),
  ),
  transcript: owner.records.transcript.handler(({ input, context }) =>
    readTranscriptPage(getStoreDirectory(context), input.id, input),
  ),
  searchTranscript: owner.records.searchTranscript.handler(({ input, context }) =>
    searchTranscript(getStoreDirectory(context), input.id, input.text),
  ),
  log: owner.records.log.handler(({ input, context }) => readLogPage(getStoreDirectory(context), input.id, input)),
};
