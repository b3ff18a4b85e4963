import {
  syntaxGaps,
  yamlRules,
  type Finding,
  type Found,
  type Gap,
  type Place,
  type Project,
  type Rendered,
  type RuleInfo,
  type Source,
} from '../core';
import type { Data } from './data/data';
import type { Reading } from './data/read';
import { unrenderedGap } from './unrendered';

/** The formats that report the syntax errors of their own files. */
const SELF_CHECKING = ['operator', 'helm'];

/** Collects what a tool has to say beside its manifests. */
export class Report {
  private readonly consumed = new Set<string>();
  private readonly faults: Found[] = [];
  private readonly gaps: (Gap & Place)[] = [];

  /** `refusal` is a sentence on what the tool does with a file that it cannot parse. */
  constructor(
    readonly project: Project,
    private readonly refusal: string,
  ) {}

  fault(rule: RuleInfo, { source, at }: Place, finding: Omit<Finding, 'at'>): void {
    this.faults.push({ rule, source, finding: { ...finding, at } });
  }

  gap(place: Place, cause: Gap['cause'], reason: string, hidesMesh = false): void {
    this.gaps.push({ source: place.source, at: place.at, cause, reason, hidesMesh });
  }

  consume(path: string): void {
    this.consumed.add(path);
  }

  /** The documents of a file or a string. Nothing if they cannot be known, which is then reported. */
  read(source: Source, reader: (source: Source) => Reading): readonly Data[] | undefined {
    const isFile = !source.embedding && !source.rendering;
    const own = isFile ? this.project.documents(source.path).filter((document) => document.source === source) : [];
    const kinds = own.map(({ format }) => format.kind);
    const isSelfChecking = kinds.some((kind) => SELF_CHECKING.includes(kind));

    const template = unrenderedGap(source);
    if (template) {
      if (!isSelfChecking) this.gaps.push({ ...template, source });
      return undefined;
    }

    const { documents, problems, duplicates } = reader(source);
    if (problems.length > 0 && isSelfChecking) return undefined;
    const model = { source, problems, duplicates, refusal: this.refusal };
    for (const rule of yamlRules) {
      for (const finding of rule.check(model, this.project)) this.faults.push({ rule, source, finding });
    }
    for (const gap of syntaxGaps(problems)) this.gaps.push({ ...gap, source });
    if (problems.length > 0) return undefined;

    // A pod spec is recognised only as a file, so it must go on being checked as one.
    if (isFile && !kinds.includes('pod')) this.consume(source.path);
    return documents;
  }

  result(sources: readonly Source[]): Rendered {
    return { sources, consumed: [...this.consumed], faults: this.faults, gaps: this.gaps };
  }
}
