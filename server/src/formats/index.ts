import type { Format } from '../core';
import { awxFormat } from './awx';
import { helmFormat } from './helm';
import { settingsFormat } from './settings';
import { ansibleCfgFormat, inventoryFormat, playbookFormat, varsFormat } from './inventory';
import { manifestFormat } from './manifest';
import { kustomizeFormat } from './kustomize';
import { operatorFormat } from './operator';
import { namespaceFormat, podFormat } from './pod';
import { configMapFormat, receptorFormat } from './receptor';

/** The first owner that recognises a file gets it. */
export const formats = (ruleIds: () => readonly string[]): readonly Format[] => [
  settingsFormat(ruleIds),
  ansibleCfgFormat,
  varsFormat,
  receptorFormat,
  podFormat,
  inventoryFormat,
  playbookFormat,
  configMapFormat,
  namespaceFormat,
  operatorFormat,
  awxFormat,
  manifestFormat,
  kustomizeFormat,
  helmFormat,
];
