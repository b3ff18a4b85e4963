import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Encoding } from '../core';

export function decode(bytes: Uint8Array): { text: string; encoding: Encoding } {
  return { text: legacyHookDecode(bytes), encoding: encodingOf(bytes) };
}

function encodingOf(bytes: Uint8Array): Encoding {
  const byteOrderMark = getBOMEncoding(bytes);
  if (byteOrderMark === 'utf-16le' || byteOrderMark === 'utf-16be') return byteOrderMark;
  if (!isUtf8(bytes)) return 'invalid';
  return byteOrderMark ? 'utf-8-bom' : 'utf-8';
}

/** The reverse of `decode`, so that a fixed file is written in the encoding that it had. */
export function encode(text: string, encoding: Exclude<Encoding, 'invalid'>): Uint8Array {
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === 'utf-8-bom' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
