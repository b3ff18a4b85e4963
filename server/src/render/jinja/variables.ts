import {
  anchor,
  ANSIBLE_SPACING,
  cached,
  isSecretName,
  type Place,
  type Source,
  type TemplateHost,
  type TemplateInventory,
  type TemplateRun,
} from '../../core';
import { entriesOf, isTemplate, parseCondition, statementsIn, type StringValue, type Value } from '../../syntax';
import type { Budget } from './budget';
import { Choices } from './choices';
import { Holder, NOT_KNOWN, origins, UNDEFINED, UNKNOWN, type Datum, type Traced } from './data';
import { trace, truthOf } from './expressions';
import { Scope, type Variables } from './scope';

import { Renderer, templateOf } from './statements';

/** With no host, any variable may have any value. */
export const NO_VARIABLES: Variables = () => NOT_KNOWN;

/** Ansible and AWX give these at run time. */
const GIVEN_LATER =
  /^(?:ansible_|awx_|tower_|inventory_|role_|template_|play_hosts$|playbook_dir$|item$|omit$|vars$|environment$)/;

export const scopeWith = (variables: Variables, budget: Budget, source?: Source, keepsBackslashes = false): Scope =>
  new Scope({ variables, budget, spoilt: new Set(), keepsBackslashes }, source);

/** A variable's text as a source of its own, so that all the hosts which share it share one parse. */
const sourceOfText = cached(({ value }: StringValue): Source => ({ path: '', text: value, encoding: 'utf-8' }));

const groupsOf = cached((inventory: TemplateInventory): Datum => inventory.groups() ?? UNKNOWN);

/** The variables of the hosts that one template is rendered for. Each is worked out once, when it is first used. */
export class HostVariables {
  private readonly byHost = new Map<TemplateHost, Variables>();

  constructor(private readonly budget: Budget) {}

  /** What the template sees. Only there does `ansible_host` fall back on the host's name. */
  ofRun({ host, inventory }: TemplateRun): Variables {
    return this.of(host, inventory, true);
  }

  /** Whether the task runs on the host. Nothing where that is not known. */
  applies(run: TemplateRun): boolean | undefined {
    const scope = scopeWith(this.ofRun(run), this.budget, undefined, true);
    const truths = run.conditions.map((text) => {
      const [statement] = parseCondition(text).body;
      const condition = statement?.kind === 'if' ? statement.branches[0]?.condition : undefined;
      return condition && truthOf(condition, scope);
    });
    if (truths.includes(false)) return false;
    return truths.includes(undefined) ? undefined : true;
  }

  private of(host: TemplateHost, inventory: TemplateInventory, isOwn = false): Variables {
    const old = this.byHost.get(host);
    if (old) return old;
    const known = new Map<string, Traced>();
    const variables: Variables = (name) => {
      const before = known.get(name);
      if (before) return before;
      // A variable that is defined by itself gets this answer.
      known.set(name, NOT_KNOWN);
      const magic = this.magic(name, host, inventory);
      const value = magic ?? this.defined(name, host, variables) ?? absent(name, host, isOwn);
      known.set(name, value);
      return value;
    };
    this.byHost.set(host, variables);
    return variables;
  }

  private magic(name: string, host: TemplateHost, inventory: TemplateInventory): Traced | undefined {
    if (name === 'inventory_hostname') return { datum: host.name };
    if (name === 'group_names') return { datum: host.groupNames() ?? UNKNOWN };
    if (name === 'groups') return { datum: groupsOf(inventory) };
    if (name === 'inventory_hostname_short') {
      const isAddress = /^[\d.]+$|:/.test(host.name);
      return isAddress ? NOT_KNOWN : { datum: host.name.split('.')[0] ?? '' };
    }
    if (name !== 'hostvars') return undefined;
    const variablesOf = (hostName: string): Traced => {
      const other = inventory.host(hostName);
      return other ? { datum: new Holder(this.of(other, inventory)) } : NOT_KNOWN;
    };
    return { datum: new Holder(variablesOf) };
  }

  private defined(name: string, host: TemplateHost, variables: Variables): Traced | undefined {
    const definition = host.variable(name);
    if (definition === undefined) return undefined;
    if (definition === 'unknown' || !definition.value) return NOT_KNOWN;
    const { source, value } = definition;
    return this.budget.nested(() => this.member(name, value, source, variables));
  }

  /** A secret is never worked out, so that it can reach no message and no preview. */
  private member(name: string, value: Value, source: Source, variables: Variables): Traced {
    const isText = value.type === 'string' || value.type === 'number';
    if (isText && isSecretName(name)) return NOT_KNOWN;
    this.budget.spendSteps(1);
    const from = value.node && { source, at: anchor(value) };
    if (value.type === 'string') return this.text(value, from, variables);
    if (value.type === 'unknown') return NOT_KNOWN;
    if (value.type === 'null') return { datum: null, from };
    if (value.type === 'boolean') return { datum: value.value, from };
    if (value.type === 'number') return { datum: value.float ? value.value : (value.big ?? BigInt(value.value)), from };
    if (value.type === 'list') {
      const items = value.items.map((item) => this.member(name, item, source, variables));
      const list = items.map(({ datum }) => datum);
      origins.set(list, new Map(items.map((item, index) => [index, item.from])));
      return { datum: list, from };
    }
    const entries = entriesOf(value);
    if (entries.some(({ key }) => key.type !== 'string' || isTemplate(key.value))) return NOT_KNOWN;
    const members = entries.map((entry): Traced & { key: string } => ({
      key: entry.name,
      ...this.member(isSecretName(name) ? name : entry.name, entry.value, source, variables),
    }));
    const dictionary = new Map<string, Datum>(members.map(({ key, datum }) => [key, datum]));
    origins.set(dictionary, new Map(members.map((member) => [member.key, member.from])));
    return { datum: dictionary, from };
  }

  private text(value: StringValue, from: Place | undefined, variables: Variables): Traced {
    if (value.mark === 'date') return NOT_KNOWN;
    if (value.mark === 'unsafe' || !isTemplate(value.value)) return { datum: value.value, from };
    const source = sourceOfText(value);
    const { body, problem } = templateOf(source);
    if (problem) return NOT_KNOWN;

    const scope = scopeWith(variables, this.budget, undefined, true);
    const [only] = body;
    if (only?.kind === 'output' && body.length === 1) {
      const traced = trace(only.value, scope);
      return traced.datum === UNDEFINED ? NOT_KNOWN : { datum: traced.datum, from: traced.from ?? from };
    }
    const choices = new Choices(true);
    const output = new Renderer(source, { spacing: ANSIBLE_SPACING, choices, load: () => undefined }).renderWhole(
      scope,
    );
    // Versions of Ansible differ on whether such a text becomes a list, a number or a boolean.
    const hasLogic = statementsIn(body).some(({ kind }) => kind !== 'text' && kind !== 'output');
    const mayChangeType =
      /^\s*(?:[[{]|(?:True|False)\s*$)/.test(output.text) || (hasLogic && /^\s*[\d.]*\s*$/.test(output.text));
    const isOpen = output.hasUnknown || choices.made.size > 0 || mayChangeType;
    return isOpen ? NOT_KNOWN : { datum: output.text, from };
  }
}

function absent(name: string, host: TemplateHost, isOwn: boolean): Traced {
  if (name === 'ansible_host') return { datum: isOwn ? host.name : UNDEFINED };
  return { datum: GIVEN_LATER.test(name) ? UNKNOWN : UNDEFINED };
}
