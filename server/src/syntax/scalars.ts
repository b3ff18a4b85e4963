import type { Node } from './tree';
import { integerValue, stringValue, type ScalarValue } from './value';

/** Types the text of a plain scalar. Gives nothing where the reader fails on it. */
export type Typing = (text: string, node?: Node) => ScalarValue | undefined;

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const SPECIAL_FLOAT = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
/** Most text starts with none of these, and skips every test. */
const MAY_BE_TYPED = /^(?:[-+.\d~=yYnNtTfFoO]|$)/;

const PYTHON_INTEGER = /^[-+]?(?:0b[01_]+|0[0-7_]+|0|[1-9][\d_]*|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)+)$/;
const PYTHON_FLOAT = /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?$/;

const GO_INTEGER = /^[-+]?(?:0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*|0[xX][\da-fA-F]+)$/;
const GO_FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;

const float = (value: number, node?: Node): ScalarValue => ({ type: 'number', value, float: true, node });

function constant(text: string, node?: Node): ScalarValue | undefined {
  if (NULL.test(text)) return { type: 'null', node };
  if (TRUE.test(text) || FALSE.test(text)) return { type: 'boolean', value: TRUE.test(text), node };
  if (!SPECIAL_FLOAT.test(text)) return undefined;
  if (/nan/i.test(text)) return float(NaN, node);
  return float(text.startsWith('-') ? -Infinity : Infinity, node);
}

/** An integer with an optional sign, in base 60, or with a prefix; a bare leading zero means octal. */
function parseInteger(text: string): bigint {
  const digits = text.replace(/^[-+]|_/g, '');
  const size = digits.includes(':')
    ? digits.split(':').reduce((sum, part) => sum * 60n + BigInt(part), 0n)
    : BigInt(digits.replace(/^0(?=\d)/, '0o').replace(/^0[bx]$/, '0'));
  return text.startsWith('-') ? -size : size;
}

function parsePythonFloat(text: string): number {
  const parts = text.replace(/^[-+]|_/g, '').split(':');
  return parts.reduce((sum, part) => sum * 60 + Number(part), 0) * (text.startsWith('-') ? -1 : 1);
}

const twoDigits = (digits = '0'): string => digits.padStart(2, '0');

/** A date or a timestamp, as Python's `isoformat` prints it. Gives nothing where no such date exists. */
function timestamp(match: RegExpExecArray, node?: Node): ScalarValue | undefined {
  const [, year = '', month = '', day = '', hour, minute, second, fraction = '', zone, sign, zoneHour, zoneMinute] =
    match;
  const date = `${year}-${twoDigits(month)}-${twoDigits(day)}`;
  const time = `${twoDigits(hour)}:${twoDigits(minute)}:${twoDigits(second)}`;
  const parsed = new Date(`${date}T${time}Z`);
  const exists = !Number.isNaN(parsed.getTime()) && parsed.toISOString().startsWith(date) && year !== '0000';
  if (!exists) return undefined;
  if (hour === undefined) return { type: 'string', value: date, mark: 'date', node };

  let value = `${date}T${time}`;
  const microseconds = fraction.slice(0, 6).padEnd(6, '0');
  if (Number(microseconds) > 0) value += `.${microseconds}`;
  if (zone !== undefined) value += `${sign ?? '+'}${twoDigits(zoneHour)}:${twoDigits(zoneMinute)}`;
  return { type: 'string', value, mark: 'date', node };
}

/** YAML 1.1 as PyYAML reads it, for Ansible and AWX. */
export const pythonTyping: Typing = (text, node) => {
  if (!MAY_BE_TYPED.test(text)) return stringValue(text, node);
  if (text === '=') return undefined;
  // Addresses are common, and their several dots rule out a number before any pattern is tried.
  if (text.indexOf('.') !== text.lastIndexOf('.')) return stringValue(text, node);
  if (PYTHON_INTEGER.test(text)) return integerValue(parseInteger(text), node);
  if (PYTHON_FLOAT.test(text)) return float(parsePythonFloat(text), node);
  const date = DATE.exec(text) ?? TIMESTAMP.exec(text);
  if (date) return timestamp(date, node);
  return constant(text, node) ?? stringValue(text, node);
};

/** A string as Go's `ParseInt` reads it when the prefix picks the base. */
export function parseGoInteger(text: string): bigint | undefined {
  const digits = text.replace(/(?<=[\da-zA-Z])_(?=[\da-fA-F])/g, '');
  return GO_INTEGER.test(digits) ? parseInteger(digits) : undefined;
}

export const isGoFloat = (text: string): boolean => GO_FLOAT.test(text);

/** YAML 1.1 as go-yaml 2 reads it, for receptor and Kubernetes. */
export const goTyping = (text: string, node?: Node): ScalarValue => {
  if (!MAY_BE_TYPED.test(text)) return stringValue(text, node);
  if (/^[yYnN]$/.test(text)) return { type: 'boolean', value: text.toLowerCase() === 'y', node };
  const digits = text.replaceAll('_', '');
  const integer = parseGoInteger(digits);
  if (integer !== undefined && integer < 2n ** 64n) return integerValue(integer, node);
  if (GO_FLOAT.test(digits) && Number.isFinite(Number(digits))) return float(Number(digits), node);
  return constant(text, node) ?? stringValue(text, node);
};

/** go-yaml 3 keeps `yes` and `off` as text. */
export const modernGoTyping: Typing = (text, node) => {
  const value = goTyping(text, node);
  return value.type === 'boolean' && !/^(?:true|false)$/i.test(text) ? stringValue(text, node) : value;
};

export const jsonTyping: Typing = (text, node) => {
  if (/^-?\d+$/.test(text)) return integerValue(BigInt(text), node);
  return constant(text, node) ?? float(Number(text), node);
};
