import { loadLate } from '../../core';
import type * as Re2 from '../../core/re2';
import { dataAt, textAt, type Data } from '../data/data';
import { idOf, idsOf, type Id, type Resource } from './resource';

type Test<T> = (subject: T) => boolean;

/** Each part of a selector is a regular expression for the whole text. Most are plain words, which need no engine. */
function patternTest(pattern: string | undefined): Test<string> {
  if (!pattern) return () => true;
  if (/^[\w.-]+$/.test(pattern)) return (text) => text === pattern;
  const compiled = (loadLate('re2.js') as typeof Re2).compile(`^(?:${pattern})$`);
  return typeof compiled === 'string' ? () => false : compiled;
}

/** One requirement of a label selector: `a=b`, `a!=b`, `a in (b,c)`, `a notin (b,c)`, `a` or `!a`. */
const REQUIREMENT = /(!?)\s*([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([^)]*)\))?/g;

function labelTest(selector: string | undefined, field: string): Test<Data> {
  const requirements = [...(selector ?? '').matchAll(REQUIREMENT)];
  return (data) =>
    requirements.every(([, not, key = '', operator, value, setOperator, values]) => {
      const actual = textAt(dataAt(data, 'metadata', field), key);
      const wanted = (value ?? values)?.split(',').map((each) => each.trim());
      const isMet = actual !== undefined && (wanted?.includes(actual) ?? true);
      const isNegated = not === '!' || operator === '!=' || setOperator === 'notin';
      return isMet !== isNegated;
    });
}

/** Whether a resource is one that a patch's `target` or a replacement's `select` means. An earlier name counts too. */
export function selectorOf(selector: Data | undefined): Test<Resource> {
  const partTest = (part: keyof Id): Test<Id> => {
    const test = patternTest(textAt(selector, part));
    return (id) => test(id[part]);
  };
  const typeTests = [partTest('group'), partTest('version'), partTest('kind')];
  const nameTests = [partTest('name'), partTest('namespace')];
  const labelTests = [
    labelTest(textAt(selector, 'labelSelector'), 'labels'),
    labelTest(textAt(selector, 'annotationSelector'), 'annotations'),
  ];
  return (resource) => {
    const current = idOf(resource.data);
    const [original = current] = idsOf(resource);
    return (
      typeTests.every((test) => test(current)) &&
      nameTests.every((test) => test(current) || test(original)) &&
      labelTests.every((test) => test(resource.data))
    );
  };
}

/** As `selectorOf`, but a name that the resource had between its first and its current one counts as well. */
export function lenientSelectorOf(selector: Data | undefined): Test<Resource> {
  const selects = selectorOf(selector);
  return (resource) =>
    selects(resource) || resource.earlierIds.some((id) => selects({ ...resource, earlierIds: [id] }));
}
