import { readerRule, STOPS_NODE, type ReaderRule } from '../../../core';

export const unknownEntry: ReaderRule = readerRule({
  id: 'receptor/unknown-entry',
  severity: 'error',
  effect: STOPS_NODE,
  reason:
    'In the list format an entry name must be exact and in lower case, or receptor exits. The mapping format ignores a key that it does not know, such as `tcp-peer` for `tcp-peers`: that is a warning, unless it costs the node its only backend.',
  bad: '- tcp-listner:\n    port: 27199\n- control-service:\n',
  good: '- tcp-listener:\n    port: 27199\n- control-service:\n',
});

export const malformedEntry: ReaderRule = readerRule({
  id: 'receptor/malformed-entry',
  severity: 'error',
  effect: STOPS_NODE,
  reason:
    'Each item of the list is one entry: a name, with its fields indented below it. A string may stand for the main field, but a number, a boolean or a list may not. The mapping format has no one-line form.',
  bad: '- tcp-listener:\n  port: 27199\n',
  good: '- tcp-listener:\n    port: 27199\n',
});
