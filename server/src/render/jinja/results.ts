import { dirname } from 'pathe';
import {
  ANSIBLE_SPACING,
  groupBy,
  NOT_RENDERED,
  pathFrom,
  placeKey,
  quote,
  roleOf,
  series,
  uniqueBy,
  type Found,
  type Gap,
  type Guesses,
  type Place,
  type Project,
  type Rendered,
  type Rendering,
  type Source,
  type Spacing,
  type TemplateRun,
  type TemplateUse,
} from '../../core';
import { firstContentLine, LIMITS, span } from '../../syntax';
import { Budget } from './budget';
import { Choices, variantsOf, type Variant } from './choices';
import { indentedTagFault, indentedTagsIn } from './indented-tags';
import type { Output } from './output';
import type { Variables } from './scope';
import { hasHeader, LENIENT_SPACING, spacingIn, type MendedSpacing } from './spacing';
import { Renderer } from './statements';
import { HostVariables, NO_VARIABLES, scopeWith } from './variables';

/** A host whose way through a template is open is checked only where that costs little. */
const VARIANTS_OF_A_HOST = 12;
const MOST_OPEN_HOSTS = 50;

const ONLY_LITERAL_TEXT =
  'Jinja statements decide what it holds, and its hosts are not known, so only its literal text is checked.';

/** A template, with what is known of the tasks that render it. */
export interface TemplateJob {
  readonly file: Source;
  readonly uses: readonly TemplateUse[];
  readonly guesses: Guesses | undefined;
}

type Subject = Pick<Rendering, 'name' | 'scope'>;

const BY_ITSELF: Subject = { name: undefined, scope: undefined };

/** A host whose result is not known, and the start of a sentence that says why. */
interface OpenHost {
  readonly name: string;
  readonly place: Place;
  readonly reason: string;
}

/** All that one template gives. */
export class TemplateResults {
  private readonly budget = new Budget();
  private readonly hostVariables = new HostVariables(this.budget);
  private readonly openHosts: OpenHost[] = [];
  private readonly file: Source;
  private readonly top: Place;

  constructor(
    private readonly job: TemplateJob,
    private readonly project: Project,
  ) {
    this.file = job.file;
    this.top = { source: job.file, at: firstContentLine(job.file.text) };
  }

  all(): Rendered {
    const consumed = [this.file.path];
    const spacing = this.spacingOf(this.job.uses[0]);
    const fault = this.indentFault(spacing);
    if (fault) {
      // The rest is judged as it was meant, so that one fault hides no other.
      const meant = this.variants(NO_VARIABLES, this.asMeant(spacing), LIMITS.templateVariants) ?? [];
      const gap = this.gap(
        { source: this.file, at: fault.finding.at },
        'Its result does not parse, so it is not checked for any host.',
      );
      return { sources: this.sourcesOf(meant, BY_ITSELF, true), consumed, faults: [fault], gaps: [gap] };
    }

    const runs = this.runs();
    const ofHosts = runs.flatMap(({ run, use }) => this.forHost(run, this.spacingOf(use)));
    const alone = this.variants(NO_VARIABLES, spacing, LIMITS.templateVariants);
    if (!alone && runs.length === 0) return NOT_RENDERED;
    const [choice] = alone?.[0]?.choices.made.values() ?? [];
    const sources = [...ofHosts, ...this.sourcesOf(alone ?? [], BY_ITSELF, choice !== undefined || runs.length > 0)];
    const gaps = runs.length === 0 && choice ? [this.gap(choice.place, ONLY_LITERAL_TEXT)] : this.hostGaps();
    return { sources, consumed, faults: [], gaps };
  }

  private runs(): { run: TemplateRun; use: TemplateUse }[] {
    const all = this.job.uses.flatMap((use) => use.runs.map((run) => ({ run, use })));
    const applying = all.filter(({ run }) => this.hostVariables.applies(run) !== false);
    // Two playbooks may both apply one role to a host, which still has one file.
    return uniqueBy(applying, ({ run }) => `${run.inventory.scope} ${run.host.name}`);
  }

  private spacingOf(use: TemplateUse | undefined): Spacing {
    const { text } = this.file;
    return spacingIn(text, use?.spacing ?? (hasHeader(text) ? ANSIBLE_SPACING : LENIENT_SPACING));
  }

  private asMeant(spacing: Spacing): MendedSpacing {
    return { ...spacing, unindented: new Set(indentedTagsIn(this.file).map(({ start }) => start)) };
  }

  private indentFault(spacing: Spacing): Found | undefined {
    if (spacing.stripsIndents || indentedTagsIn(this.file).length === 0) return undefined;
    const sourceWith = (answer: boolean, own: Spacing): Source =>
      this.sourceOf(this.render(NO_VARIABLES, own, new Choices(answer)), BY_ITSELF, undefined);
    const faultWith = (answer: boolean): Found | undefined =>
      indentedTagFault(this.file, sourceWith(answer, spacing), sourceWith(answer, this.asMeant(spacing)));
    return faultWith(true) ?? faultWith(false);
  }

  private forHost(run: TemplateRun, spacing: Spacing): Source[] {
    const { name } = run.host;
    if (this.hostVariables.applies(run) === undefined) {
      this.openHosts.push({ name, place: this.top, reason: 'The files do not say whether its task runs on' });
      return [];
    }
    const most = this.openHosts.length < MOST_OPEN_HOSTS ? VARIANTS_OF_A_HOST : 1;
    const variants = this.variants(this.hostVariables.ofRun(run), spacing, most);
    const [choice] = variants?.[0]?.choices.made.values() ?? [];
    const isOpen = !variants || choice !== undefined;
    if (isOpen)
      this.openHosts.push({
        name,
        place: choice?.place ?? this.top,
        reason: 'The files do not say which lines it gives for',
      });
    return this.sourcesOf(variants ?? [], { name, scope: run.inventory.scope }, isOpen);
  }

  private variants(variables: Variables, spacing: Spacing, most: number): Variant<Output>[] | undefined {
    return variantsOf((choices) => this.render(variables, spacing, choices), most);
  }

  private render(variables: Variables, spacing: Spacing, choices: Choices): Output {
    const renderer = new Renderer(this.file, {
      spacing,
      choices,
      guesses: this.job.guesses,
      load: (name) => this.included(name),
    });
    return renderer.renderWhole(scopeWith(variables, this.budget, this.file));
  }

  private included(name: string): Source | undefined {
    const { path } = this.file;
    const role = roleOf(path);
    const folders = [...(role ? [`${role}/templates`, role] : []), dirname(path)];
    return folders.flatMap((folder) => this.project.file(pathFrom(folder, name)) ?? [])[0];
  }

  private sourcesOf(variants: readonly Variant<Output>[], subject: Subject, isGuess: boolean): Source[] {
    const keyOf = ({ result }: Variant<Output>): string =>
      result.pieces.map(({ from }) => from.at.start).join() + result.text;
    const distinct = variants.length > 1 ? uniqueBy(variants, keyOf) : variants;
    return distinct.map(({ choices, result }) => this.sourceOf(result, subject, isGuess ? choices.arms : undefined));
  }

  private sourceOf({ text, pieces }: Output, subject: Subject, arms: Rendering['arms']): Source {
    const own = pieces.length > 0 ? pieces : [{ ...span(0, 0), from: this.top, isLiteral: false }];
    const { path, encoding } = this.file;
    return { path, text, encoding, rendering: { kind: 'template', ...subject, pieces: own, arms } };
  }

  private gap(place: Place, reason: string): Gap & Place {
    return { ...place, cause: 'template', reason };
  }

  private hostGaps(): (Gap & Place)[] {
    const byCause = groupBy(this.openHosts, ({ place, reason }) => `${placeKey(place)} ${reason}`);
    return [...byCause.values()].flatMap((hosts) => {
      const [first] = hosts;
      const names = series(
        hosts.map(({ name }) => quote(name)),
        'and',
        3,
      );
      return first ? [this.gap(first.place, `${first.reason} ${names}, so that result is not checked in full.`)] : [];
    });
  }
}
