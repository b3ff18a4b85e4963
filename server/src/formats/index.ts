import type { Format } from '../core';
import { configFormat } from './config';
import { ansibleCfgFormat, inventoryFormat, playbookFormat, varsFormat } from './inventory';
import { podFormat } from './pod';
import { configMapFormat, receptorFormat } from './receptor';

/** The first owner that recognises a file gets it. */
export const formats = (ruleIds: () => readonly string[]): readonly Format[] => [
  configFormat(ruleIds),
  ansibleCfgFormat,
  varsFormat,
  receptorFormat,
  podFormat,
  inventoryFormat,
  playbookFormat,
  configMapFormat,
];
