import { anchor, hiddenValueGaps, loadAnsible, syntaxGaps, type Gap, type Project, type Source } from '../../core';
import { unrenderedGap } from '../../render/unrendered';
import { entriesOf, get, visitValues, type Value } from '../../syntax';
import { fileInProject } from './as-code';
import { fileLoadedBy, isLookup, isOneExpression } from './groups';
import { declares } from './instances';
import type { AwxEntry, AwxFile, HiddenEntries } from './model';
import { subjectsInLines } from './recognise';
import { loopVariableOf } from './tasks';
import { variableOf } from './vocabulary';

/** The options that decide which nodes and links there are. */
const MESH_OPTIONS = ['hostname', 'listener_port', 'peers', 'peers_from_control_nodes', 'node_state'];

/** The options whose values a rule judges. The rest, such as a password, may be anything. */
const JUDGED_OPTIONS = {
  instance: [...MESH_OPTIONS, 'node_type', 'enabled', 'managed_by_policy', 'capacity_adjustment'],
  instance_group: [
    'name',
    'new_name',
    'state',
    'is_container_group',
    'instances',
    'policy_instance_list',
    'policy_instance_minimum',
    'policy_instance_percentage',
    'max_concurrent_jobs',
    'max_forks',
  ],
};

export function gapsOf({ source, podSpecs }: AwxFile, project: Project): Gap[] {
  if (loadAnsible(source).broken) return unparsedGaps(source);
  const { entries = [], hidden = [] } = project.ask(fileInProject, source.path) ?? {};
  return [
    ...hidden.map(hiddenEntriesGap),
    ...entries.flatMap(gapsOfEntry),
    ...podSpecs.flatMap((value) => podSpecGaps(value, source, project)),
  ];
}

function unparsedGaps(source: Source): Gap[] {
  const templateGap = unrenderedGap(source);
  const hidesMesh = subjectsInLines(source).has('instance');
  if (templateGap) return [{ ...templateGap, hidesMesh }];
  const gaps = syntaxGaps(loadAnsible(source).problems);
  if (!hidesMesh) return gaps;
  // Equal gaps are shown once. With a reason of its own, this one is not lost to that of a vars file.
  const reason = 'It cannot be read, so its instances are missing from the mesh.';
  return gaps.map((gap) => ({ ...gap, reason, hidesMesh }));
}

function hiddenEntriesGap({ subject, at, isEncrypted }: HiddenEntries): Gap {
  const hidesMesh = subject === 'instance';
  if (isEncrypted) return { at, cause: 'encrypted', reason: 'Encrypted options are not checked.', hidesMesh };
  return { at, cause: 'template', reason: 'A template supplies these options, so they are not checked.', hidesMesh };
}

/** Where a loop's items are unknown, the loop is the one cause of all the gaps in its task. */
function gapsOfEntry(entry: AwxEntry): Gap[] {
  const gaps = templatedOptionGaps(entry);
  const loop = entry.unknownLoop;
  if (!loop || gaps.length === 0) return gaps;
  // The items of a role's variable are checked where they are written.
  if (variableOf(loopVariableOf(loop) ?? '')) return [];
  const reason = 'The items of this loop are not known, so they are not checked.';
  return [{ at: anchor(loop), cause: 'dynamic', reason, hidesMesh: gaps.some(({ hidesMesh }) => hidesMesh) }];
}

function templatedOptionGaps(entry: AwxEntry): Gap[] {
  const { subject, options } = entry;
  if (subject === 'group_consumer') return templatedGroupListGaps(options);
  // An entry that only adjusts an instance adds no node.
  const addsNode = subject === 'instance' && declares(entry);
  return JUDGED_OPTIONS[subject].flatMap((option) => {
    const value = get(options, option);
    const hidesMesh = addsNode && MESH_OPTIONS.includes(option);
    return value ? hiddenValueGaps(value).map((gap) => ({ ...gap, hidesMesh })) : [];
  });
}

function templatedGroupListGaps(options: Value): Gap[] {
  const gaps: Gap[] = [];
  visitValues(options, (holder) => {
    for (const { name, value } of entriesOf(holder)) {
      if (name === 'instance_groups') gaps.push(...hiddenValueGaps(value));
    }
  });
  return gaps;
}

/** A pod spec that is written here, or in a file that is found, is a document with gaps of its own. */
function podSpecGaps(value: Value, source: Source, project: Project): Gap[] {
  if (value.type === 'unknown') return hiddenValueGaps(value);
  if (!isOneExpression(value) || fileLoadedBy(value, source, project)) return [];
  const at = anchor(value);
  if (isLookup(value)) {
    return [
      { at, cause: 'unread', reason: 'The file that this lookup loads was not found, so its pod spec is not checked.' },
    ];
  }
  return [{ at, cause: 'template', reason: 'A template supplies this pod spec, so it is not checked.' }];
}
