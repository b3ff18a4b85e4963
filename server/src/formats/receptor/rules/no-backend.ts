import {
  defineRule,
  endpointsOf,
  fix,
  isLoopback,
  nodesNear,
  sharedLength,
  STOPS_NODE,
  type Endpoint,
  type Fact,
  type Fix,
  type NodeFacts,
  type Project,
  type Rule,
} from '../../../core';
import { firstContentLine } from '../../../syntax';
import { addEntry, peerFields, setField } from '../edits';
import { flag } from '../entry';
import { firstTlsName } from '../link-facts';
import { entriesNamed, type ReceptorConfig } from '../model';
import { entrySchema, LISTENERS, PEERS } from '../table';

const MAX_PEERS_OFFERED = 4;
const USUAL_PORT = 27199;

function hasBackend(config: ReceptorConfig): boolean {
  const isLocal = entriesNamed(config, 'local-only').some(
    (entry) => entry.layout === 'list' || flag(entry, 'local').value !== false,
  );
  return isLocal || entriesNamed(config, ...LISTENERS, ...PEERS).length > 0;
}

/** A fix for each of the nearest listeners that the project knows, hops first. */
function dialFixes(config: ReceptorConfig, others: readonly NodeFacts[]): Fix[] {
  const tls = firstTlsName(config, 'tls-client') ?? undefined;
  const canDial = ({ listener: { secure, bindAddress } }: Endpoint): boolean => {
    if (secure.value && !tls) return false;
    return !isLoopback(bindAddress.value ?? '');
  };
  const rank = ({ source, type }: NodeFacts): number =>
    sharedLength(config.source.path, source.path) * 2 + Number(type === 'hop');
  return endpointsOf(others.toSorted((a, b) => rank(b) - rank(a)))
    .filter(canDial)
    .slice(0, MAX_PEERS_OFFERED)
    .flatMap((to) => fix(`Dial ${to.address}`, false, addEntry(config, `${to.protocol}-peer`, peerFields(to, tls))));
}

/** The port on which the files already have the node dialled, in a way that a new TCP listener would answer. */
function dialledPort(config: ReceptorConfig, project: Project): number | undefined {
  const own = project.all('nodes').find(({ source }) => source === config.source);
  if (!own?.id.value) return undefined;
  const names = [own.id.value, ...own.addresses].map((name) => name.toLowerCase());
  const isOwnName = (name: Fact<string>): boolean => names.includes(name.value?.toLowerCase() ?? '');
  const others = nodesNear(project, config.source);
  const peers = others.flatMap(({ peers }) => peers.items).filter(({ host }) => isOwnName(host));
  // Another source, such as an instance as code, may say that AWX dials this node's listener.
  const dialledByAwx = others.filter(({ id, dialledByControl }) => dialledByControl && isOwnName(id));
  const ends = [...peers, ...dialledByAwx.flatMap(({ listeners }) => listeners.items)];
  const hasTls = Boolean(firstTlsName(config, 'tls-server'));
  const answered = ends.find(
    ({ protocol, secure }) => (protocol.value ?? 'tcp') === 'tcp' && (secure.value ?? hasTls) === hasTls,
  );
  return answered?.port.value ?? undefined;
}

function listenFix(config: ReceptorConfig, port: number): Fix[] {
  const tls = firstTlsName(config, 'tls-server');
  const fields = { port: String(port), ...(tls && { tls }) };
  return fix(`Listen on port ${port}`, false, addEntry(config, 'tcp-listener', fields));
}

/** A fix that joins the node to the mesh goes first. A listener does that only if another node dials it. */
function linkFixes(config: ReceptorConfig, project: Project): Fix[] {
  const dials = dialFixes(config, nodesNear(project, config.source));
  const port = dialledPort(config, project);
  if (port === undefined) return [...dials, ...listenFix(config, USUAL_PORT)];
  return [...listenFix(config, port), ...dials];
}

export const noBackend: Rule<ReceptorConfig> = defineRule({
  id: 'receptor/no-backend',
  severity: 'error',
  effect: STOPS_NODE,
  reason:
    'A backend is a listener, a peer or `local-only`. With none, receptor logs "Nothing to do - no backends are running" and exits, and at log level `error` it does not even say that. AWX writes such a file for an instance with no listener port and no peers.',
  bad: '- node:\n    id: exec1\n- control-service:\n    service: control\n',
  good: '- node:\n    id: exec1\n- control-service:\n    service: control\n- tcp-listener:\n    port: 27199\n',
  *check(config, project) {
    const { entries, layout, source } = config;
    const [localOnly] = entriesNamed(config, 'local-only');
    const isCommand = entries.some(
      ({ name }) => entrySchema(name)?.['x-count'] === 'alone' || name === 'command-runner',
    );
    if (!config.complete || isCommand || hasBackend(config)) return;

    const localFields: Record<string, string> = layout === 'list' ? {} : { local: 'true' };
    const local = localOnly
      ? setField(config, localOnly, 'local', 'true')
      : addEntry(config, 'local-only', localFields);
    yield {
      at: entriesNamed(config, 'node')[0]?.at ?? entries[0]?.at ?? firstContentLine(source.text),
      message:
        'This node has no backend, so receptor exits at once and never joins the mesh. Add a listener for other nodes to dial, a peer to dial one of them, or "local-only".',
      laterFixes: () => [...linkFixes(config, project), ...fix('Run alone, with "local-only"', false, local)],
    };
  },
});
