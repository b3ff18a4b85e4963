import {
  cached,
  gather,
  groupBy,
  isDeployedTopic,
  sameItems,
  sameSet,
  type Definition,
  type Document,
  type Exports,
  type Found,
  type Index,
  type IndexDefinition,
  type Names,
  type Project,
  type Query,
  type SymbolKind,
  type Topic,
} from '../core';
import { attempt, crashesOf, sameAttempt, type Attempt } from './attempt';
import { FORMATS } from './registry';

type Exported = Exports[Topic];

/** The one key of a file that exports anything under a topic. */
const ANYTHING = '';

const byName = cached((definitions: readonly Definition[]) => groupBy(definitions, ({ name }) => name));

/** What the documents export under one topic. It is collected only on demand. */
class TopicExports {
  /** The files that have ever failed to export it. */
  readonly failed = new Set<string>();
  /** There is one index for each format, so that a name which a vars file has needs no playbook to be parsed. */
  private readonly nameIndexes: readonly IndexDefinition[];
  private readonly exporterIndexes: readonly IndexDefinition[];

  private readonly ofFile: Query<Attempt<Exported>> = {
    compute: (project, path) => {
      const result = attempt(project, path, `collecting its ${this.topic}`, () =>
        gather(this.documentsAt(path), (document) => document.exported(this.topic, project)),
      );
      if (result.crash) this.failed.add(path);
      return result;
    },
    same: sameAttempt,
  };

  private readonly ofAll: Query<readonly Exported[]> = {
    compute: () => gather(this.filesWith(this.exporterIndexes, ANYTHING), (path) => this.in(path).items),
    same: sameItems,
  };

  private readonly ofName: Query<readonly Definition[]> = {
    compute: (_, name) =>
      gather(this.filesWith(this.nameIndexes, name), (path) => byName(this.definitionsIn(path)).get(name) ?? []),
    same: sameItems,
  };

  private readonly allNames: Query<ReadonlySet<string>> = {
    compute: () => new Set(gather(this.indexesOfNames(), (index) => index.keys())),
    same: sameSet,
  };

  readonly names: Names = {
    has: (name) => this.indexesOfNames().some((index) => index.has(name)),
    definitionsOf: (name) => this.project.ask(this.ofName, name),
    near: (word) => this.indexesOfNames().flatMap((index) => index.keysNear(word)),
    all: () => this.project.ask(this.allNames),
  };

  constructor(
    private readonly project: Project,
    private readonly topic: Topic,
  ) {
    const formats = FORMATS.filter(({ topics }) => topics.includes(topic));
    const fileLists = formats.map(
      ({ kind }) =>
        () =>
          project.filesOfKind(kind),
    );
    if (isDeployedTopic(topic)) fileLists.push(() => project.renderedPaths());
    const indexesBy = (keysOf: (path: string) => Iterable<string>): IndexDefinition[] =>
      fileLists.map((files) => ({ files, keysOf: (_, path) => keysOf(path) }));
    this.nameIndexes = indexesBy((path) => this.definitionsIn(path).map(({ name }) => name));
    this.exporterIndexes = indexesBy((path) => (this.in(path).items.length > 0 ? [ANYTHING] : []));
  }

  all(): readonly Exported[] {
    return this.project.ask(this.ofAll);
  }

  in(path: string): Attempt<Exported> {
    return this.project.ask(this.ofFile, path);
  }

  private documentsAt(path: string): readonly Document[] {
    const { project } = this;
    if (!isDeployedTopic(this.topic)) return project.documents(path);
    return [...(project.isConsumed(path) ? [] : project.documents(path)), ...project.rendered(path)];
  }

  private definitionsIn(path: string): readonly Definition[] {
    return this.in(path).items as readonly Definition[];
  }

  private indexesOfNames(): Index[] {
    return this.nameIndexes.map((definition) => this.project.index(definition));
  }

  private filesWith(indexes: readonly IndexDefinition[], key: string): string[] {
    const paths = gather(indexes, (definition) => this.project.index(definition).filesWith(key));
    return [...new Set(paths)].sort();
  }
}

/** What documents tell the rest of the project. */
export class ProjectExports {
  private readonly topics = new Map<Topic, TopicExports>();

  constructor(private readonly project: Project) {}

  all<T extends Topic>(topic: T): readonly Exports[T][] {
    return this.of(topic).all() as readonly Exports[T][];
  }

  names(kind: SymbolKind): Names {
    return this.of(kind).names;
  }

  /** The files that may have a crash to report, which another file's check can have uncovered. */
  failedPaths(): string[] {
    return [...new Set(gather(this.topics.values(), ({ failed }) => failed))];
  }

  /** Only the topics that have failed are asked for, since to ask every file for every topic would cost too much. */
  crashesIn(path: string): Found[] {
    const attempts: Attempt<Exported>[] = [];
    for (const topic of this.topics.values()) {
      if (topic.failed.has(path)) attempts.push(topic.in(path));
    }
    return crashesOf(attempts);
  }

  private of(topic: Topic): TopicExports {
    const exports = this.topics.get(topic) ?? new TopicExports(this.project, topic);
    this.topics.set(topic, exports);
    return exports;
  }
}
