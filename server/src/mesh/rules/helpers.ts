import type { Fact, Fix, Place, Related } from '../../core';

export const here = ({ source, at }: Place): Place => ({ source, at });

export const see = (place: Place, message: string): Related[] => [{ ...here(place), message }];

/** A fix by the source's own hand. Which end is right is for the user to say, so none is safe. */
export function changing<T>(fact: Fact<T>, value: T | null, title: string): Fix[] {
  const edits = fact.change?.(value);
  return edits ? [{ title, safe: false, edits: edits.map((edit) => ({ source: fact.source, ...edit })) }] : [];
}

const indented = (fields: string): string => (fields ? `\n${fields.replace(/^/gm, '    ')}` : '');

/** A node's file, for examples. */
export const nodeFile = (name: string, ...entries: readonly string[]): string =>
  `#- ${name}/receptor.conf\n- node: ${name}\n- control-service:\n    filename: /run/receptor.sock\n${entries.join('\n')}\n`;

export const entry = (name: string, fields: string): string => `- ${name}:${indented(fields)}`;

export const listening = (fields = '', kind = 'tcp'): string =>
  entry(`${kind}-listener`, `port: 27199${fields && `\n${fields}`}`);

export const dialling = (address = 'hop1:27199', fields = '', kind = 'tcp'): string =>
  entry(`${kind}-peer`, `address: ${address}${fields && `\n${fields}`}`);

export const TLS_SERVER: string = entry(
  'tls-server',
  'name: mesh\ncert: /etc/receptor/hop1.crt\nkey: /etc/receptor/hop1.key',
);

export const TLS_CLIENT: string = entry('tls-client', 'name: mesh\ncert: ""\nkey: ""\nrootcas: /etc/receptor/ca.crt');

/** A hop that listens, and an execution node that dials it. */
export const pair = (hop: string, worker: string): string => nodeFile('hop1', hop) + nodeFile('exec1', worker);
