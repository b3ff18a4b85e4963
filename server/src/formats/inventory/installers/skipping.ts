import { hasSampleEnding, type Gap, type Place } from '../../../core';
import { firstContentLine } from '../../../syntax';
import { firstFailureIn } from '../model';
import { hostLimit } from '../rules/syntax';
import type { LoadedInventory } from '../variables';
import { scopeOf } from './installer';

const SHIPPED_SAMPLE = /\/inventory\/sample\/|\/inventory-sample\.ya?ml$/;
const PLACEHOLDER_HOST = /^(?:HERE|CHANGE_?ME|TODO|FIXME|<.*>)$/;

/** Why an installer's rules do not run on an inventory. Its place is in a file that was read, if any was. */
export interface Skip extends Place {
  readonly cause: Gap['cause'];
  /** A clause that follows "because". */
  readonly because: string;
}

/** An installer's rules judge the whole inventory, so they would raise false alarms on a part or on a sample. */
export function whySkipped(loaded: LoadedInventory): Skip | undefined {
  const { files } = loaded.inventory;
  const source = (files.find(({ syntax }) => syntax !== 'opaque') ?? files[0])?.source;
  if (!source) return undefined;
  const top = { source, at: firstContentLine(source.text) };
  return whyPartial(loaded, top) ?? whyUnfinished(loaded, top);
}

function whyPartial({ inventory }: LoadedInventory, top: Place): Skip | undefined {
  for (const file of inventory.files) {
    const { source, opaqueKind, faults } = file;
    if (opaqueKind) {
      const cause = opaqueKind === 'script' || opaqueKind === 'plugin' ? 'dynamic' : 'unread';
      return { ...top, cause, because: 'a source of the inventory is not read' };
    }
    const at = firstFailureIn(file);
    if (!at) continue;
    const isPastLimit = faults.some((fault) => fault.at === at && fault.rule === hostLimit);
    if (isPastLimit) return { source, at, cause: 'limit', because: 'the inventory is past a size limit' };
    return { source, at, cause: 'syntax', because: 'Ansible cannot read all of the inventory' };
  }

  const [fault] = inventory.faults;
  if (!fault) return undefined;
  return { source: fault.source, at: fault.at, cause: 'syntax', because: "the inventory's groups do not fit together" };
}

function whyUnfinished(loaded: LoadedInventory, top: Place): Skip | undefined {
  const { project, inventory } = loaded;
  const isSample = SHIPPED_SAMPLE.test(scopeOf(loaded).slice(project.root.length));
  if (isSample) return { ...top, cause: 'unread', because: "the inventory is the installer's sample" };
  if (hasSampleEnding(scopeOf(loaded))) return { ...top, cause: 'unread', because: 'the inventory is a sample' };
  if (inventory.hosts.size === 0) return { ...top, cause: 'unread', because: 'the inventory has no hosts' };

  for (const { name, source, at } of inventory.hosts.values()) {
    if (PLACEHOLDER_HOST.test(name)) return { source, at, cause: 'unread', because: "a host's name is a placeholder" };
  }
  return undefined;
}
