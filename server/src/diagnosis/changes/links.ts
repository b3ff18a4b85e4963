import {
  about,
  askMany,
  askOne,
  askPort,
  askText,
  joinHostPort,
  judgeHostName,
  quote,
  series,
  type Asking,
  type Option,
} from '../../core';
import type { Address, Change, Instance, LiveSnapshot, Refused, Step } from '../../protocol';
import { isControl, liveMeshOf, namesOf } from '../live-mesh';
import { effectsOnGroups, takesExecutionNodes } from './membership';
import { change, lossOf, patch } from './plans';

const RELOADS = 'The control nodes reload receptor, which drops their links for a few seconds.';

const shown = ({ host, port }: Address): string => joinHostPort(host, port);
const list = (addresses: readonly Address[]): string => series(addresses.map(shown), 'and') || 'none';

function listening(port: number, isDialledByControl: boolean): string {
  if (isDialledByControl) return `listening on port ${port}, which the control nodes dial`;
  return `listening on port ${port}, which the control nodes do not dial`;
}

/** The addresses that an instance dials. */
const peersOf = ({ addresses }: LiveSnapshot, { peers }: Instance): Address[] =>
  addresses.filter(({ id }) => peers.includes(id));

function askPeers(
  snapshot: LiveSnapshot,
  hostname: string,
  current: readonly Address[],
  isNeeded: boolean,
): Asking<Address[]> {
  const live = liveMeshOf(snapshot);
  const routes = live.routes();
  const diallers = live.diallersOf(hostname).map(({ from }) => from);
  const options = snapshot.addresses
    .filter(
      (address) =>
        current.includes(address) || (!address.internal && ![hostname, ...diallers].includes(address.hostname)),
    )
    .map((address): Option<Address> => {
      const { type = '', state = '' } = live.instance(address.hostname) ?? {};
      const description = `${type}, ${routes.has(address.hostname) ? state : 'with no route to a control node'}`;
      return { label: shown(address), description, picked: current.includes(address), value: address };
    });
  const judge = (chosen: readonly Address[]): string | false =>
    isNeeded && chosen.length === 0
      ? 'Nobody dials it, so it needs a peer.'
      : new Set(chosen.map((address) => address.hostname)).size < chosen.length && 'Choose one address of each node.';
  return about('peers', askMany('Whom does it dial?', options, judge));
}

const canDial = ({ addresses }: LiveSnapshot, hostname: string): boolean =>
  addresses.some((address) => !address.internal && address.hostname !== hostname);

/** Each way leaves it with a link, so it cannot end up with no listener and no peers. */
export function* addNode(snapshot: LiveSnapshot): Asking<Change> {
  const live = liveMeshOf(snapshot);
  const judge = (text: string): string | false | undefined =>
    live.instance(text) ? 'AWX has that instance already.' : judgeHostName(text);
  const hostname = yield* about('hostname', askText("The new node's host name", judge));
  const type = yield* about(
    'node_type',
    askOne('Its type', [
      { label: 'Execution node', description: 'runs jobs', value: 'execution' },
      { label: 'Hop node', description: 'only relays', value: 'hop' },
    ]),
  );
  const ways = [
    {
      label: 'The control nodes dial it',
      description: 'its port must be open to the cluster',
      value: { isDialled: true, dials: false },
    },
    {
      label: 'It dials other nodes',
      description: 'no port need be open to it',
      value: { isDialled: false, dials: true },
    },
    { label: 'Both', value: { isDialled: true, dials: true } },
  ];
  const { isDialled, dials } = yield* askOne(
    'How does it join the mesh?',
    canDial(snapshot, hostname) ? ways : ways.slice(0, 1),
  );
  // A hop that nobody can dial relays for nobody.
  const port =
    isDialled || type === 'hop' ? yield* about('listener_port', askPort('The port that it listens on')) : undefined;
  const peers = dials ? yield* askPeers(snapshot, hostname, [], true) : [];
  const open = type === 'hop' ? [] : snapshot.groups.filter(takesExecutionNodes);
  const groups =
    open.length > 0
      ? yield* askMany(
          'The instance groups that it joins',
          open.map((value) => ({ label: value.name, value })),
        )
      : [];
  const fields = {
    hostname,
    node_type: type,
    listener_port: port,
    peers_from_control_nodes: isDialled,
    peers: peers.map(({ id }) => id),
  };
  const links = [
    port === undefined ? 'with no listener' : listening(port, isDialled),
    peers.length === 0 ? 'with no peers' : `dialling ${list(peers)}`,
  ];
  const title = `${hostname}: add it as ${type === 'hop' ? 'a hop' : 'an execution'} node, ${links.join(', ')}`;
  const steps: Step[] = [
    { type: 'create', hostname, title, fields },
    ...groups.map(({ id, name }): Step => ({
      type: 'join',
      hostname,
      groupId: id,
      title: `${hostname}: join the group ${quote(name)}`,
    })),
  ];
  const routes = live.routes();
  const effects = [
    ...(isDialled
      ? [RELOADS]
      : peers.some((peer) => routes.has(peer.hostname))
        ? []
        : ['None of its peers has a route to a control node yet.']),
    ...(type === 'execution' ? effectsOnGroups(snapshot, hostname, groups) : []),
  ];
  return change(`Add ${hostname}`, steps, effects, [hostname]);
}

export function* dialFromControl(snapshot: LiveSnapshot, instance: Instance): Asking<Change> {
  const { hostname } = instance;
  const [address] = liveMeshOf(snapshot).addressesOf(hostname);
  const port = address?.port ?? (yield* about('listener_port', askPort('The port that it listens on')));
  const what = address ? 'have the control nodes dial it' : `start ${listening(port, true)}`;
  const step = patch(instance, what, { listener_port: port, peers_from_control_nodes: true });
  const effects = [RELOADS, `They must be able to reach ${joinHostPort(hostname, port)}.`];
  return change(`Have the control nodes dial ${hostname}`, [step], effects, address ? [] : [hostname]);
}

export function* changePeers(snapshot: LiveSnapshot, instance: Instance): Asking<Change | Refused> {
  const { hostname } = instance;
  if (!canDial(snapshot, hostname)) return { refusal: 'No other node has a listener, so there is nobody to dial.' };
  const old = peersOf(snapshot, instance);
  const peers = yield* askPeers(snapshot, hostname, old, liveMeshOf(snapshot).diallersOf(hostname).length === 0);
  const [dropped, isGaining] = [old.filter((peer) => !peers.includes(peer)), peers.some((peer) => !old.includes(peer))];
  if (dropped.length === 0 && !isGaining) return { refusal: 'Those are its peers already.' };
  const step = patch(
    instance,
    `change its peers from ${list(old)} to ${list(peers)}`,
    { peers: peers.map(({ id }) => id) },
    instance.peers,
  );
  const added = peers.map((peer) => ({ from: hostname, to: peer.hostname, address: shown(peer), established: true }));
  const links = dropped
    .filter((peer) => !peers.some((each) => each.hostname === peer.hostname))
    .map((peer) => [hostname, peer.hostname] as const);
  const effects = links.length > 0 ? lossOf({ ...snapshot, links: [...snapshot.links, ...added] }, { links }) : [];
  return change(`Change the peers of ${hostname}`, [step], effects, [hostname]);
}

/** AWX cannot change a port, only clear it, which deletes every link to it. So those are made again. */
export function* changePort(snapshot: LiveSnapshot, instance: Instance): Asking<Change | Refused> {
  const { hostname } = instance;
  const live = liveMeshOf(snapshot);
  const [old] = live.addressesOf(hostname);
  const ways = [
    { label: 'Another port', value: true },
    { label: 'No listener', value: false },
  ];
  const listens = !old || (yield* askOne(`It listens on port ${old.port}`, ways));
  const port = listens ? yield* about('listener_port', askPort('The port that it listens on', old?.port)) : undefined;
  if (port === old?.port) return { refusal: 'That is its port already.' };
  if (!listens && instance.peers.length === 0)
    return { refusal: 'With no listener and no peers it could never join. Give it a peer first.' };
  const diallers = live.diallersOf(hostname).flatMap(({ from }) => live.instance(from) ?? []);
  const remote = diallers.filter((each) => !isControl(each));
  const fromControl = old?.dialledByControl ?? false;
  const again = remote.map((dialler) => {
    const others = dialler.peers.filter((id) => id !== old?.id);
    return patch(dialler, `dial ${joinHostPort(hostname, port ?? 0)} again`, { peers: [...others, hostname] }, others);
  });
  const steps = [
    ...(old ? [patch(instance, `stop listening on port ${old.port}`, { listener_port: null })] : []),
    ...(port
      ? [
          patch(instance, `start ${listening(port, fromControl)}`, {
            listener_port: port,
            peers_from_control_nodes: fromControl,
          }),
          ...again,
        ]
      : []),
  ];
  const loss = lossOf(snapshot, { links: diallers.map((dialler) => [dialler.hostname, hostname]) });
  const effects = [
    ...(diallers.length > 0
      ? [`Clearing the port deletes every link to it: from ${series(namesOf(diallers), 'and')}.`, ...loss]
      : []),
    ...(diallers.length > 0 && port
      ? ['The later steps make those links again. They form once the bundles have run.']
      : []),
    ...(fromControl ? [RELOADS] : []),
  ];
  return change(`Change the listener of ${hostname}`, steps, effects, [hostname, ...namesOf(remote)]);
}
