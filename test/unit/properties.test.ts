import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { groupBy } from '../../server/src/core';
import { complete, fixAll, hover, silencingFixes } from '../../server/src/features';
import {
  nameUsesIn,
  parseIni,
  parseTemplate,
  parseYaml,
  pythonLiteral,
  splitWords,
  walk,
} from '../../server/src/syntax';
import { catalogue, rangeOf } from '../../server/src/workspace';
import { casesWith } from '../support/cases';
import { options } from '../support/properties';
import { applyFix, diagnosticsOf, isLoud, ROOT, workspaceOf } from '../support/workspace';

const SAMPLES = [
  ...casesWith('expect.json'),
  ...catalogue()
    .filter(({ bad }) => bad)
    .map(({ id, badFiles }) => ({ name: id, files: new Map(badFiles) })),
];

const PIECES = [
  ...'[]{}:,-#;=\'"\\|>&*!%?@ \t\n\r',
  '{{',
  '}}',
  '{%',
  '%}',
  ': ',
  '- ',
  '\n  ',
  '---\n',
  '<<',
  '&a ',
  '*a',
  '0',
  '1e3',
  'no',
  'é',
  '😀',
  '__proto__',
  'constructor',
  '[1:3]',
  '!vault ',
  '!unsafe ',
];
const noise = fc
  .array(fc.constantFrom(...PIECES, 'a', 'hosts', 'if', 'x'), { maxLength: 30 })
  .map((pieces) => pieces.join(''));

/** A sample with a few slips of the keyboard. */
const slip = fc.record({ file: fc.nat(), at: fc.nat(), cut: fc.nat(12), text: fc.constantFrom('', ...PIECES) });
function withSlip(files, { file, at, cut, text }) {
  const [path, content] = [...files][file % files.size];
  const start = at % (content.length + 1);
  return new Map(files).set(path, content.slice(0, start) + text + content.slice(start + (text ? cut % 2 : cut)));
}
const mangled = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.array(slip, { maxLength: 4 }))
  .map(([{ files }, slips]) => slips.reduce(withSlip, files));

const summary = (workspace) =>
  diagnosticsOf(workspace).map((each) => ({
    path: each.source.path,
    rule: each.rule,
    range: rangeOf(each),
    message: each.message,
  }));

const expectInside = ({ start, end }, text) =>
  expect(0 <= start && start <= end && end <= text.length, `${start}–${end}`).toBe(true);

test('no text makes a parser throw, or gives a range outside it', () => {
  fc.assert(
    fc.property(noise, (text) => {
      const { documents } = parseYaml(text);
      for (const root of [parseIni(text), ...documents.flatMap((each) => each.root ?? [])])
        walk(root, (node) => expectInside(node, text));
      for (const { at } of documents.flatMap(({ problems }) => problems)) expectInside(at, text);
      const { body, problem } = parseTemplate(text);
      const uses = nameUsesIn(body);
      for (const at of [...uses, ...splitWords(text).words, ...(problem ? [problem.at] : [])]) expectInside(at, text);
      pythonLiteral(text);
    }),
    options(3000),
  );
});

test('no slip makes a rule crash, or puts a finding or a fix outside its file', () => {
  fc.assert(
    fc.property(mangled, (files) => {
      for (const diagnostic of diagnosticsOf(workspaceOf(files))) {
        expect(diagnostic.rule, diagnostic.message).not.toBe('internal/crash');
        for (const { source, at } of [
          diagnostic,
          ...diagnostic.related,
          ...diagnostic.fixes.flatMap(({ edits }) => edits),
        ])
          expectInside(at, source.text);
      }
    }),
    options(2000),
  );
});

test('completion and hover answer anywhere in text that is cut short', () => {
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), fc.nat(), fc.nat(), ({ files }, file, at) => {
      const [path, text] = [...files][file % files.size];
      const cut = text.replace('\ufeff', '').slice(0, at % (text.length + 1));
      const workspace = workspaceOf(new Map(files).set(path, cut));
      const answers = [
        ...complete(workspace, `${ROOT}/${path}`, cut.length).items,
        hover(workspace, `${ROOT}/${path}`, cut.length) ?? [],
      ].flat();
      for (const answer of answers) expectInside(answer.at, cut);
    }),
    options(1000),
  );
});

test('after any edits, creates and deletes, a workspace equals a fresh one', () => {
  const step = fc.record({
    action: fc.constantFrom('type', 'save', 'delete', 'create'),
    slip,
    other: fc.constantFrom(...SAMPLES),
  });
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), fc.array(step, { maxLength: 6 }), (sample, steps) => {
      const disk = new Map(sample.files);
      const unsaved = new Map();
      const workspace = workspaceOf(disk);
      for (const { action, slip, other } of steps) {
        summary(workspace);
        const from = action === 'create' || disk.size === 0 ? other.files : disk;
        const path = [...from.keys()][slip.file % from.size];
        if (
          [...disk.keys(), ...unsaved.keys()].some((each) => each.startsWith(`${path}/`) || path.startsWith(`${each}/`))
        )
          continue;
        const text = withSlip(from, slip).get(path);
        if (action === 'type') workspace.setText(`${ROOT}/${path}`, unsaved.set(path, text).get(path));
        else if (action === 'delete') disk.delete(path);
        else disk.set(path, text);
        if (action !== 'type') workspace.changed(`${ROOT}/${path}`);
      }
      const fresh = workspaceOf(disk);
      for (const [path, text] of unsaved) fresh.setText(`${ROOT}/${path}`, text);
      expect(summary(workspace)).toEqual(summary(fresh));
    }),
    options(300),
  );
});

const toCrlf = (files) =>
  new Map<string, string>([...files].map(([path, text]) => [path, text.replace(/\r?\n/g, '\r\n')]));
const comments = (files) =>
  [...files.values()].flatMap((text) => text.match(/^[ \t]*#.*/gm) ?? []).map((line) => line.trim());

function withTrailingComments(files) {
  let number = 0;
  const commented = (text) => text.replace(/^[^#\n]*[^\s#]$/gm, (line) => `${line} # note${number++}`);
  return new Map<string, string>([...files].map(([path, text]) => [path, commented(text)]));
}
const trailingComments = (files) => new Set([...files.values()].join('\n').match(/note\d+/g));

describe.each(SAMPLES)('$name', ({ files }) => {
  const diagnostics = diagnosticsOf(workspaceOf(files));

  test('gives the same findings with CRLF, and with no final line break', () => {
    expect(summary(workspaceOf(toCrlf(files)))).toEqual(summary(workspaceOf(files)));
    const cut = new Map([...files].map(([path, text]) => [path, text.replace(/\r?\n$/, '')]));
    expect(summary(workspaceOf(cut))).toEqual(summary(workspaceOf(files)));
  });

  if (diagnostics.some(({ fixes }) => fixes.length > 0)) {
    test('each fix ends its finding, breaks no syntax, and keeps comments and line breaks', () => {
      const crlf = toCrlf(files);
      const before = diagnosticsOf(workspaceOf(crlf));
      for (const diagnostic of before) {
        for (const fix of diagnostic.fixes) {
          const fixed = applyFix(crlf, fix);
          const after = diagnosticsOf(workspaceOf(fixed));
          const same = (list) => list.filter(({ message }) => message === diagnostic.message).length;
          expect(same(after), fix.title).toBeLessThan(same(before));
          const added = after.filter((each) => isLoud(each) && !before.some(({ message }) => message === each.message));
          expect(
            added.filter(({ rule }) => fix.safe || rule.startsWith('syntax/')).map(({ message }) => message),
            fix.title,
          ).toEqual([]);
          for (const comment of comments(crlf)) expect([...fixed.values()].join('')).toContain(comment);
          for (const path of crlf.keys()) expect(fixed.get(path) ?? '').not.toMatch(/(?<!\r)\n/);
        }
      }
    });
  }

  if (diagnostics.some(({ fixes }) => fixes.length > 0)) {
    test('no fix drops the comment at the end of a line', () => {
      const commented = withTrailingComments(files);
      for (const fix of diagnosticsOf(workspaceOf(commented)).flatMap(({ fixes }) => fixes))
        expect(trailingComments(applyFix(commented, fix)), fix.title).toEqual(trailingComments(commented));
    });
  }

  if (diagnostics.length > 0) {
    test('silencing a finding ends it, and changes no other', () => {
      const [first] = diagnostics;
      for (const fix of silencingFixes(workspaceOf(files), first)) {
        const after = diagnosticsOf(workspaceOf(applyFix(files, fix)));
        const others = (list) => list.filter(({ rule }) => rule !== first.rule).map(({ message }) => message);
        expect(after.length, `${fix.title}: ${after.map(({ message }) => message)}`).toBeLessThan(diagnostics.length);
        expect(others(after)).toEqual(others(diagnostics));
      }
    });
  }
});

test('safe fixes settle, and bring no error or warning', () => {
  fc.assert(
    fc.property(mangled, (files) => {
      const workspace = workspaceOf(files);
      const before = diagnosticsOf(workspace).filter(isLoud);
      fixAll(workspace, workspace.paths());
      for (const [rule, found] of groupBy(diagnosticsOf(workspace).filter(isLoud), (each) => each.rule))
        expect(found.length, rule).toBeLessThanOrEqual(before.filter((each) => each.rule === rule).length);
      expect(fixAll(workspace, workspace.paths())).toEqual([]);
    }),
    options(500),
  );
});
