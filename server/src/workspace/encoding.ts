import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Encoding } from '../core';

export function decode(bytes: Uint8Array): { text: string; encoding: Encoding } {
  const mark = getBOMEncoding(bytes);
  const utf8 = isUtf8(bytes) ? (mark ? 'utf-8-bom' : 'utf-8') : 'invalid';
  return { text: legacyHookDecode(bytes), encoding: mark === 'utf-16le' || mark === 'utf-16be' ? mark : utf8 };
}

/** The way back, for writing a fixed file as it was stored. */
export function encode(text: string, encoding: Exclude<Encoding, 'invalid'>): Uint8Array {
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === 'utf-8-bom' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
