import { gather, sameItems, type Exports, type Found, type Project, type Query, type Topic } from '../core';
import { attempt, crashesOf, sameAttempt, type Attempt } from './attempt';

type Exported = Exports[Topic];

/** Collects what documents export, one topic at a time and only on demand. */
export class ExportIndex {
  private readonly ofFile = new Map<Topic, Query<Attempt<Exported>>>();
  /** The topics that each file has ever failed to export. Asking every file for every topic would cost too much. */
  private readonly failed = new Map<string, Set<Topic>>();

  private readonly ofAll: Query<readonly Exported[]> = {
    compute: (project, topic) => gather(project.recognised(), (path) => this.of(project, path, topic as Topic).items),
    same: sameItems,
  };

  all<T extends Topic>(project: Project, topic: T): readonly Exports[T][] {
    return project.ask(this.ofAll, topic) as readonly Exports[T][];
  }

  /** The files that may have a crash to report, which another file's check can have uncovered. */
  failedPaths(): string[] {
    return [...this.failed.keys()];
  }

  crashesIn(project: Project, path: string): Found[] {
    return crashesOf([...(this.failed.get(path) ?? [])].map((topic) => this.of(project, path, topic)));
  }

  private of(project: Project, path: string, topic: Topic): Attempt<Exported> {
    const query = this.ofFile.get(topic) ?? {
      compute: (_, file) => this.collect(project, file, topic),
      same: sameAttempt,
    };
    this.ofFile.set(topic, query);
    return project.ask(query, path);
  }

  private collect(project: Project, path: string, topic: Topic): Attempt<Exported> {
    const result = attempt(project, path, `collecting its ${topic}`, () =>
      gather(project.documents(path), (document) => document.exported(topic, project)),
    );
    if (result.crash) this.failed.set(path, (this.failed.get(path) ?? new Set<Topic>()).add(topic));
    return result;
  }
}
