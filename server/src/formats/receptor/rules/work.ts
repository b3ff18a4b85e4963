import {
  BREAKS_WORK,
  causing,
  changeTo,
  defineRule,
  fix,
  nearMiss,
  quote,
  replace,
  series,
  STOPS_NODE,
  yamlString,
  type Finding,
  type Rule,
} from '../../../core';
import { splitWords } from '../../../syntax';
import { addEntry, setField } from '../edits';
import { flag, text, type Entry } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { WORK } from '../table';
import { isBefore } from '../version';
import { refusalOf } from '../effects';

const duplicateWorkType = defineRule<ReceptorConfig>({
  id: 'receptor/duplicate-work-type',
  severity: 'error',
  reason: 'Each work entry of a node needs its own `worktype`, and receptor keeps `remote` for itself.',
  bad: '- local-only:\n- work-command: { worktype: report, command: df }\n- work-command: { worktype: report, command: du }\n',
  good: '- local-only:\n- work-command: { worktype: free, command: df }\n- work-command: { worktype: used, command: du }\n',
  *check(config) {
    const entries = entriesNamed(config, ...WORK);
    for (const entry of entries) {
      const { value: name, at } = text(entry, 'worktype');
      const first = entries.find((each) => text(each, 'worktype').value === name);
      if (name === undefined || !first) continue;
      const isTaken = first !== entry || name === 'remote';
      if (!isTaken) continue;
      const related =
        first === entry ? [] : [{ source: config.source, at: text(first, 'worktype').at, message: 'Taken here' }];
      yield {
        at,
        ...causing(
          refusalOf(config, entry),
          (outcome) => `The work type ${quote(name)} is already taken, so ${outcome}. Choose another name.`,
        ),
        related,
      };
    }
  },
});

const missingVerification = defineRule<ReceptorConfig>({
  id: 'receptor/missing-verification-key',
  severity: 'error',
  concern: 'signing',
  reason: 'A work type with `verifysignature` needs the public key of a `work-verification` entry.',
  bad: '- local-only:\n- work-command: { worktype: report, command: df, verifysignature: true }\n',
  good: '- local-only:\n- work-verification: /etc/receptor/work_public_key.pem\n- work-command: { worktype: report, command: df, verifysignature: true }\n',
  *check(config) {
    if (!config.complete || entriesNamed(config, 'work-verification').length > 0) return;
    const verifying = entriesNamed(config, ...WORK).filter((each) => flag(each, 'verifysignature').value);
    const entry = verifying.find(({ name }) => name === 'work-command') ?? verifying[0];
    if (!entry) return;
    const { key, at } = flag(entry, 'verifysignature');
    const isFatal = entry.name === 'work-command';
    yield {
      at: key ?? at,
      severity: isFatal ? undefined : 'warning',
      ...causing(
        isFatal ? refusalOf(config, entry) : BREAKS_WORK,
        (outcome) => `"verifysignature" needs a "work-verification" entry with the public key, or ${outcome}.`,
      ),
      fixes: fix(
        'Add "work-verification"',
        false,
        addEntry(config, 'work-verification', { publickey: '/etc/receptor/work_public_key.pem' }),
      ),
    };
  },
});

const incompleteSigning = defineRule<ReceptorConfig>({
  id: 'receptor/incomplete-signing',
  severity: 'error',
  concern: 'signing',
  reason:
    '`work-signing` needs `privatekey`, and `work-verification` needs `publickey`. Since 1.4.0, `work-signing` without `tokenexpiration` crashes receptor, so its one-line form cannot be used.',
  bad: '- local-only:\n- work-signing:\n    privatekey: /etc/receptor/work_private_key.pem\n',
  good: '- local-only:\n- work-signing:\n    privatekey: /etc/receptor/work_private_key.pem\n    tokenexpiration: 1m\n',
  *check(config, project) {
    for (const entry of entriesNamed(config, 'work-signing', 'work-verification')) {
      const isSigning = entry.name === 'work-signing';
      const field = isSigning ? 'privatekey' : 'publickey';
      const lacksExpiry = isSigning && text(entry, 'tokenexpiration').value === '';
      if (text(entry, field).value === '') {
        yield {
          at: text(entry, field).at,
          ...causing(
            refusalOf(config, entry),
            (outcome) => `${quote(entry.name)} needs ${quote(field)}, or ${outcome}.`,
          ),
        };
      } else if (lacksExpiry && !isBefore(config, project, '1.4.0')) {
        yield {
          at: text(entry, 'tokenexpiration').at,
          effect: STOPS_NODE,
          message: '"work-signing" without "tokenexpiration" crashes receptor at start. Set it: AWX uses 1m.',
          fixes: fix('Set "tokenexpiration" to 1m', true, setField(config, entry, 'tokenexpiration', '1m')),
        };
      }
    }
  },
});

const badCommand = defineRule<ReceptorConfig>({
  id: 'receptor/bad-command',
  severity: 'error',
  effect: BREAKS_WORK,
  concern: 'work-command',
  reason:
    'No shell reads a work command. `command` is one program and is never split; `params` holds the arguments, with quotes as in a shell. Receptor starts, and each job fails.',
  bad: '- local-only:\n- work-command:\n    worktype: report\n    command: df -h\n',
  good: '- local-only:\n- work-command:\n    worktype: report\n    command: df\n    params: -h\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'work-command')) {
      const command = text(entry, 'command');
      const params = text(entry, 'params');
      // A space in a path may be part of a folder's name, unless options or a known program show otherwise.
      const [, program, rest] = /^([^\s/]+|\S*\/ansible-runner|\S+(?=\s+-))\s+(\S.*)$/.exec(command.value ?? '') ?? [];
      if (program && rest) {
        const merged = params.value === undefined ? undefined : yamlString(`${rest} ${params.value}`.trim());
        yield {
          at: command.at,
          message: `"command" is never split, so each job fails for want of a program with spaces in its name. Keep ${quote(program)}, and move the arguments to "params".`,
          fixes: fix(
            'Move the arguments to "params"',
            true,
            replace(command.at, program),
            merged === undefined ? undefined : setField(config, entry, 'params', merged),
          ),
        };
      }
      if (splitWords(params.value ?? '', 0, 'between-words').unclosed) {
        yield {
          at: params.at,
          message: '"params" has a quote or backslash that is never closed, so each job fails. Close it.',
        };
      }
    }
  },
});

const RUNNER = 'ansible-runner';

const misspeltRunner = defineRule<ReceptorConfig>({
  id: 'receptor/misspelt-command',
  severity: 'warning',
  effect: BREAKS_WORK,
  concern: 'work-command',
  reason:
    'Receptor looks for a `command` only when a job arrives. This one is a typing slip away from `ansible-runner`.',
  bad: '- local-only:\n- work-command:\n    worktype: jobs\n    command: ansible-runer\n',
  good: '- local-only:\n- work-command:\n    worktype: jobs\n    command: ansible-runner\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'work-command')) {
      const { value: command, at } = text(entry, 'command');
      // A file in a folder of the user's own may be a wrapper, of any name.
      if (!command || command.includes('/') || !nearMiss(command, [RUNNER])) continue;
      yield {
        at,
        message: `Unless this node has a program named ${quote(command)}, each job fails. Did you mean "${RUNNER}"?`,
        fixes: changeTo(at, RUNNER),
      };
    }
  },
});

const badKubernetesWork = defineRule<ReceptorConfig>({
  id: 'receptor/bad-kubernetes-work',
  severity: 'error',
  reason:
    'A `work-kubernetes` entry needs a namespace and an image, unless its `allowruntime…` fields let the sender supply them. `pod` rules out `image`, `command` and `params`, and `kubeconfig` goes only with that `authmethod`.',
  bad: '- local-only:\n- work-kubernetes:\n    worktype: report\n    image: report:2\n',
  good: '- local-only:\n- work-kubernetes:\n    worktype: report\n    image: report:2\n    namespace: reports\n',
  check: (config) => entriesNamed(config, 'work-kubernetes').flatMap((entry) => [...kubernetesFaults(config, entry)]),
});

function* kubernetesFaults(config: ReceptorConfig, entry: Entry): Generator<Finding> {
  const isEmpty = (field: string): boolean => text(entry, field).value === '';
  const isOff = (field: string): boolean => flag(entry, field).value === false;
  const method = text(entry, 'authmethod').value;
  const usesOtherLogin = method !== undefined && method !== 'kubeconfig';
  if (usesOtherLogin && text(entry, 'kubeconfig').value) {
    yield {
      at: text(entry, 'kubeconfig').at,
      ...causing(
        refusalOf(config, entry),
        (outcome) => `"kubeconfig" goes only with "authmethod: kubeconfig", not ${quote(method)}, so ${outcome}.`,
      ),
      fixes: fix('Use the kubeconfig', false, setField(config, entry, 'authmethod', 'kubeconfig')),
    };
  } else if (usesOtherLogin && isEmpty('namespace') && isOff('allowruntimeauth')) {
    yield {
      at: entry.at,
      ...causing(
        refusalOf(config, entry),
        (outcome) => `This work type needs a "namespace", or ${outcome}. Set it, or "allowruntimeauth".`,
      ),
    };
  }
  const excluded = ['image', 'command', 'params'].filter((field) => text(entry, field).value);
  if (text(entry, 'pod').value && excluded.length > 0) {
    yield {
      at: text(entry, 'pod').at,
      ...causing(
        refusalOf(config, entry),
        (outcome) => `"pod" rules out ${series(excluded.map(quote), 'and')}, so ${outcome}. Keep one or the other.`,
      ),
    };
  }
  const hasNoImage = isEmpty('pod') && isEmpty('image');
  const senderCannotGiveOne = isOff('allowruntimecommand') && isOff('allowruntimepod');
  if (hasNoImage && senderCannotGiveOne) {
    yield {
      at: entry.at,
      ...causing(
        refusalOf(config, entry),
        (outcome) => `This work type needs an "image", or ${outcome}. Set it, or "pod", or "allowruntimepod".`,
      ),
    };
  }
}

export const workRules: readonly Rule<ReceptorConfig>[] = [
  duplicateWorkType,
  missingVerification,
  incompleteSigning,
  badCommand,
  misspeltRunner,
  badKubernetesWork,
];
