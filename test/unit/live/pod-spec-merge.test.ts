import { expect, test } from 'vitest';
import { firstMarkIn, isSameText, merge } from '../../../client/src/live/pod-specs/merge';

const BASE = 'a: 1\nb: 1\nc: 1';

test.each([
  ['changes of different lines', 'a: 2\nb: 1\nc: 1', 'a: 1\nb: 1\nc: 2', 'a: 2\nb: 1\nc: 2'],
  ['the same change', 'a: 2\nb: 1\nc: 1', 'a: 2\nb: 1\nc: 2', 'a: 2\nb: 1\nc: 2'],
  ['a deletion and an addition', 'b: 1\nc: 1', `${BASE}\nd: 1`, 'b: 1\nc: 1\nd: 1'],
  ['other line breaks', 'a: 2\r\nb: 1\r\nc: 1\r\n', 'a: 1\nb: 1\nc: 2', 'a: 2\nb: 1\nc: 2'],
])('%s merge without a mark', (_, mine, theirs, merged) => {
  expect(merge(mine, BASE, theirs)).toBe(merged);
  expect(firstMarkIn(merged)).toBeUndefined();
});

test('a clash keeps both sides', () => {
  const merged = merge('a: 1\nb: 2\nc: 1', BASE, 'a: 1\nb: 3\nc: 1');
  expect(merged).toBe('a: 1\n<<<<<<< Yours\nb: 2\n=======\nb: 3\n>>>>>>> In AWX\nc: 1');
  expect(firstMarkIn(merged)).toBe(2);
});

test('without a base, neither side is dropped', () => {
  expect(merge('a: 2', undefined, 'a: 3')).toBe('<<<<<<< Yours\na: 2\n=======\na: 3\n>>>>>>> In AWX');
});

test("a script's ruled line in a block is no mark", () => {
  expect(firstMarkIn('args:\n  - |\n    =======\n    echo')).toBeUndefined();
});

test('an indent is a change, and the end of the text is none', () => {
  expect([isSameText('a: 1', ' a: 1'), isSameText('a: 1', 'a: 1\r\n')]).toEqual([false, true]);
});
