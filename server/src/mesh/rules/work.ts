import { BREAKS_WORK, gather, quote, type NodeFacts, type WorkFacts } from '../../core';
import type { Mesh, MeshNode, MeshRule } from '../model';
import { distrust } from './certificates';
import { changing, dialling, entry, here, listening, nodeFile, see, TLS_CLIENT, TLS_SERVER } from './helpers';

export interface Worker {
  readonly node: MeshNode;
  readonly facts: NodeFacts;
  readonly work: WorkFacts;
}

/** For each group of joined nodes: those that send AWX's work, and those that take it. */
export function* sendersAndTakers({ groups }: Mesh): Generator<{ senders: Worker[]; takers: Worker[] }> {
  for (const group of groups) {
    const workers = gather(group, (node) => {
      const facts = node.sources.find(({ work }) => work);
      return facts?.work ? [{ node, facts, work: facts.work }] : [];
    });
    const senders = workers.filter(({ node }) => node.type === 'control');
    if (senders.length > 0)
      yield {
        senders,
        takers: workers.filter(({ node, work }) => node.type !== 'control' && work.verifies.value !== null),
      };
  }
}

const runner = (worktype: string, more = ''): string =>
  entry(
    'work-command',
    `worktype: ${worktype}\ncommand: ansible-runner\nparams: worker\nallowruntimeparams: true${more}`,
  );
const SIGNING = entry('work-signing', 'privatekey: key.pem\ntokenexpiration: 1m');

export const controlExample = (...more: readonly string[]): string =>
  nodeFile('control1', dialling('exec1:27199'), runner('local'), ...more);
export const workerExample = (fields = '', ...more: readonly string[]): string =>
  nodeFile('exec1', listening(), runner('ansible-runner', fields), ...more);

const signing: MeshRule = {
  id: 'mesh/signing-mismatch',
  severity: 'error',
  effect: BREAKS_WORK,
  concern: 'signing',
  reason:
    'Signing must match at both ends. If the control node has `work-signing`, the execution node\'s work type needs `verifysignature`, or each job fails with "work type did not expect a signature". If it has none, the work type must not verify.',
  bad: controlExample(SIGNING) + workerExample(),
  good: controlExample(SIGNING) + workerExample('\nverifysignature: true', '- work-verification: public.pem'),
  *check(mesh) {
    for (const { senders, takers } of sendersAndTakers(mesh)) {
      const [sender] = senders;
      const signs = sender?.work.signs.value;
      if (!sender || typeof signs !== 'boolean' || senders.some(({ work }) => work.signs.value !== signs)) continue;
      for (const { verifies } of takers.map(({ work }) => work)) {
        if (verifies.value !== !signs) continue;
        const name = quote(sender.node.name);
        yield {
          ...here(verifies),
          message: signs
            ? `${name} signs its work, but this work type has ${quote(verifies.setting)} off, so it refuses every job. Turn it on.`
            : `This work type has ${quote(verifies.setting)} on, but ${name} has no ${quote(sender.work.signs.setting)}, so every job is refused. Add it there.`,
          related: see(sender.work.signs, signs ? `${name} signs` : `${name} does not sign`),
          fixes: changing(verifies, signs, signs ? 'Verify signatures' : 'Take unsigned work'),
        };
      }
    }
  },
};

const WITH_TLS = workerExample('', TLS_SERVER).replace('    filename', '    tls: mesh\n    filename');

const serviceTls: MeshRule = {
  id: 'mesh/control-service-tls',
  severity: 'error',
  effect: BREAKS_WORK,
  reason:
    "A control service with `tls` takes work only over TLS from end to end, even across plain links. AWX uses the control node's first `tls-client` for that, and each side must trust the other's certificate.",
  bad: controlExample() + WITH_TLS,
  good: controlExample(TLS_CLIENT) + WITH_TLS,
  *check(mesh) {
    const broken = new Set(mesh.links.filter(({ state }) => state === 'broken').flatMap(({ from, to }) => [from, to]));
    for (const { senders, takers } of sendersAndTakers(mesh)) {
      for (const { node, facts, work } of takers) {
        const server = work.serviceTls.value;
        const sender = senders.find((each) => each.work.sendsWith.value === null) ?? senders[0];
        if (!server || !sender || broken.has(node)) continue;
        const client = sender.work.sendsWith.value;
        if (client === null) {
          yield {
            ...here(work.serviceTls),
            message: `This control service demands TLS, but ${quote(sender.node.name)} has no tls-client, so it cannot send work here. Add one there.`,
            related: see(sender.work.sendsWith, `${quote(sender.node.name)} has none`),
          };
        }
        const sides = client
          ? [[facts, server, sender.facts, client] as const, [sender.facts, client, facts, server] as const]
          : [];
        for (const [owner, shown, checker, trust] of sides) {
          const file = trust.verifies ? mesh.locate(owner, shown.certificate) : undefined;
          yield* [
            (file && distrust({ owner, shown, file, checker, trust }, mesh.locate, 'no work can be sent')) ?? [],
          ].flat();
        }
      }
    }
  },
};

export const workRules: readonly MeshRule[] = [signing, serviceTls];
