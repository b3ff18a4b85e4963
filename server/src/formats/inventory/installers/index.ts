import {
  defineQuery,
  describedSchema,
  propertyOf,
  type GroupFacts,
  type NodeFacts,
  type Project,
  type Query,
  type Rule,
  type RuleInfo,
  type Schema,
} from '../../../core';
import { hostsOf, type Group } from '../build';
import type { HoldsVariables } from '../model';
import { siteOf, sitesOfFile } from '../sites';
import type { LoadedInventory } from '../variables';
import { aapProfiles } from './aap';
import { k3sProfiles } from './k3s';
import { kubespray } from './kubespray';
import { scopeOf, type Located, type Profile } from './profile';
import { receptorProfile } from './receptor';
import { Resolved } from './resolved';
import { TABLE_RULES } from './variable-rules';

/** The first that matches applies. */
const PROFILES: readonly Profile[] = [...aapProfiles, receptorProfile, kubespray, ...k3sProfiles];

const SHIPPED_SAMPLE = /\/inventory\/sample\/|\/inventory-sample\.ya?ml$/;

const PLACEHOLDER_HOST = /^(?:HERE|CHANGE_?ME|TODO|FIXME|<.*>)$/;

const profileOf: Query<Profile | undefined> = defineQuery({
  compute(project, path) {
    const view = new Resolved(siteOf(project, path));
    return PROFILES.find((profile) => profile.recognise(view));
  },
});

export const profileOfSite = (site: LoadedInventory): Profile | undefined => site.project.ask(profileOf, scopeOf(site));

/** The profiles of the inventories that an inventory or vars file is part of. */
export const profilesOfFile = (project: Project, path: string): Profile[] =>
  sitesOfFile(project, path).flatMap((site) => profileOfSite(site) ?? []);

/** The inventory with the groups that its installer adds as it runs. */
export function withImpliedGroups(site: LoadedInventory): LoadedInventory {
  const implied = Object.entries(profileOfSite(site)?.impliedGroups ?? {});
  if (implied.length === 0) return site;
  const { groups } = site.inventory;
  const made = implied.map(([name, sources]) => {
    const blank = {
      name,
      place: undefined,
      parents: new Set([groups.get('all') ?? []].flat()),
      variables: [],
      priority: 1,
    };
    const group: Group = groups.get(name) ?? { ...blank, children: new Set(), hosts: new Set() };
    return { group, hosts: new Set(sources.flatMap((source) => hostsOf(groups.get(source)))) };
  });
  return { ...site, moreGroups: (host) => made.filter(({ hosts }) => hosts.has(host)).map(({ group }) => group) };
}

interface Report {
  /** By rule id. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  readonly nodes: readonly NodeFacts[];
  readonly instanceGroups: readonly GroupFacts[];
}

const NOTHING: Report = { outcomes: new Map(), nodes: [], instanceGroups: [] };

interface Outcome {
  readonly rule: RuleInfo;
  readonly findings: readonly Located[];
  /** It is thrown only when that rule is asked, so that one rule's crash silences no other. */
  readonly crash?: { readonly error: unknown };
}

function outcomeOf(rule: RuleInfo, check: () => Iterable<Located>): Outcome {
  try {
    return { rule, findings: [...check()] };
  } catch (error) {
    return { rule, findings: [], crash: { error } };
  }
}

function findingsOf(outcome: Outcome | undefined): readonly Located[] {
  if (outcome?.crash) throw outcome.crash.error;
  return outcome?.findings ?? [];
}

const reportOf: Query<Report> = defineQuery({
  compute(project, path) {
    const site = siteOf(project, path);
    const profile = profileOfSite(site);
    const { files, faults, hosts } = site.inventory;
    const isPartial = files.some(
      ({ broken, syntax, steps }) =>
        broken === true || syntax === 'opaque' || steps.some(({ type }) => type === 'failure'),
    );
    if (!profile || faults.length > 0 || isPartial) return NOTHING;
    const isTemplate =
      hosts.size === 0 ||
      SHIPPED_SAMPLE.test(path.slice(project.root.length)) ||
      [...hosts.keys()].some((name) => PLACEHOLDER_HOST.test(name));
    if (isTemplate) return NOTHING;
    const view = new Resolved(withImpliedGroups(site));
    const outcomes = [...TABLE_RULES, ...profile.rules].map((rule) => outcomeOf(rule, () => rule.check(view, profile)));
    const found = outcomes.flatMap(({ rule, findings }) =>
      findings.map((finding) => ({ rule, source: finding.source, finding })),
    );
    return {
      outcomes: new Map(outcomes.map((outcome) => [outcome.rule.id, outcome])),
      nodes: profile.nodes?.(view, found) ?? [],
      instanceGroups: profile.instanceGroups?.(view) ?? [],
    };
  },
});

/** An inventory's mesh comes from its first file. */
export const meshIn = ({ source }: HoldsVariables, project: Project): Omit<Report, 'outcomes'> =>
  scopeOf(siteOf(project, source.path)) === source.path ? project.ask(reportOf, source.path) : NOTHING;

const forEachFile = (rule: RuleInfo): Rule<HoldsVariables> => ({
  ...rule,
  check({ source }, project) {
    const all = sitesOfFile(project, source.path).flatMap((site) =>
      findingsOf(project.ask(reportOf, scopeOf(site)).outcomes.get(rule.id)),
    );
    // A fault in a group's variable is found once for each host.
    return new Map(
      all.filter((each) => each.source === source).map((each) => [`${each.at.start} ${each.message}`, each]),
    ).values();
  },
});

export const profileRules: readonly Rule<HoldsVariables>[] = [
  ...new Map([...TABLE_RULES, ...PROFILES.flatMap(({ rules }) => rules)].map((rule) => [rule.id, rule])).values(),
].map(forEachFile);

/** The inventory's schema, with a profile's groups and variables. */
export function schemaWith(profile: Profile | undefined): Schema {
  const base = describedSchema('inventory');
  if (!profile) return base;
  const all = propertyOf(base, 'all');
  const [hosts, children, vars] = ['hosts', 'children', 'vars'].map((name) => propertyOf(all, name));
  const variables = { ...vars, properties: { ...profile.variables, ...vars?.properties } };
  const sections: Record<string, Schema> = { hosts: { ...hosts, additionalProperties: variables }, vars: variables };
  const group = (description: string | undefined): Schema => ({
    ...all,
    ...(description && { description }),
    properties: sections,
  });
  const named = Object.fromEntries(
    Object.entries(profile.groups).map(([name, description]) => [name, group(description)]),
  );
  const other = { type: 'object', properties: sections } as const;
  sections.children = { ...children, properties: named, additionalProperties: other };
  return { ...base, properties: { ...named, all: group(undefined) }, additionalProperties: other };
}
