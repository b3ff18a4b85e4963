import { quote, series } from '../../core';
import { see } from '../../mesh';
import type { Instance } from '../../protocol';
import { isControl, namesOf, pathTo } from '../live-mesh';
import { verbatim, withEvidence, type Draft } from '../report';
import { NEW_BUNDLE } from '../symptoms/symptom';
import { definitionOf, errorsOf } from './places';
import { probeCause, sawReceptor } from './probes';
import type { Scene } from './scene';
import { DRIFT_RULES } from '../drift/rules';
import { type FileError } from '../files';

/** Faults with which a node still joins the mesh and answers. */

const FROM_CONTROL = '"peers from control nodes" (peers_from_control_nodes)';

/** Why nothing gets through to a node, the likeliest cause first. AWX's text is the same for all of them. */
export function whyUnheard(scene: Scene, instance: Instance): Draft[] {
  if (isControl(instance)) return [controlNodeDown(scene, instance)];
  if (!scene.snapshot.complete) return ownCauses(scene, instance);
  const cause = unlinked(scene, instance) ?? controlPlaneDown(scene, instance);
  if (cause) return [cause];
  const relay = firstLostRelay(scene, instance);
  if (!relay) return [...ownCauses(scene, instance), ...suspectRelay(scene, instance)];
  return [relayDown(scene, instance, relay), ...inFiles(scene, instance)];
}

const controlNodeDown = (scene: Scene, instance: Instance): Draft => ({
  id: 'control-node-down',
  title: `The control node ${instance.hostname} has stopped reporting.`,
  evidence: [scene.heartbeatOf(instance)],
  advice: ['Read the log of its task container, and restart it. After a rollout, AWX removes an old pod by itself.'],
});

function unlinked(scene: Scene, { hostname }: Instance): Draft | undefined {
  const { live } = scene;
  const routes = live.routes();
  if (routes.has(hostname) || live.controls.length === 0) return undefined;
  const [address] = live.addressesOf(hostname);
  const neighbours = [...new Set(live.neighbours.get(hostname))];
  const places = definitionOf(scene, hostname);
  const canDial = scene.snapshot.addresses.some((other) => !other.internal && routes.has(other.hostname));
  const repairs = [
    {
      title: address ? 'Peer It from the Control Nodes' : 'Give It a Listener, and Peer It from the Control Nodes',
      intent: { type: 'dial-from-control', hostname },
    } as const,
    ...(canDial ? [{ title: 'Add a Peer', intent: { type: 'peers', hostname } } as const] : []),
  ];
  if (neighbours.length > 0)
    return {
      id: 'island',
      title: `${hostname} is linked only with ${series(neighbours, 'and')}, and no link leads from there to a control node.`,
      evidence: ['AWX lists no route between it and any control node.'],
      advice: [
        `Turn ${FROM_CONTROL} on for one of them that listens, or give one a peer that has a route.`,
        NEW_BUNDLE,
      ],
      places,
      repairs,
    };
  if (!address)
    return {
      id: 'no-listener-no-peers',
      title: `${hostname} has no listener and no peers, so it can never join the mesh.`,
      evidence: [
        'In AWX its listener port is empty and it has no peers. With the bundle for that, receptor exits at once.',
      ],
      advice: [`Give it a listener port (27199 is usual) and turn ${FROM_CONTROL} on, or give it a peer.`, NEW_BUNDLE],
      places,
      repairs,
    };
  return {
    id: 'nobody-dials',
    title: `${hostname} listens on port ${address.port}, but nobody dials it, and it dials nobody.`,
    evidence: ['AWX lists no link from it or to it.'],
    advice: [
      `Turn ${FROM_CONTROL} on for it. AWX then dials it, and the node itself needs no change.`,
      'If the control nodes cannot reach that port, give it a peer instead, and run its bundle again.',
    ],
    places,
    repairs,
  };
}

/** Nodes that share nothing but the control plane are lost together. */
function controlPlaneDown(scene: Scene, { lastSeen }: Instance): Draft | undefined {
  const { live, snapshot } = scene;
  const remote = snapshot.instances.filter((each) => !isControl(each) && each.lastSeen !== null);
  const routes = live.routes();
  const firsts = remote.filter(({ hostname }) => pathTo(hostname, routes).length === 2);
  const areDown = live.controls.length > 0 && live.controls.every((control) => scene.isLost(control));
  if (!areDown && (lastSeen === null || firsts.length < 2 || !remote.every((each) => scene.isLost(each))))
    return undefined;
  return {
    id: 'control-plane-down',
    title:
      "Every remote node is lost at once, so the fault is most likely in the control plane's receptor or its network.",
    evidence: [
      areDown
        ? 'No control node is ready.'
        : `${series(namesOf(firsts), 'and')} have routes of their own, and none answers.`,
    ],
    advice: [
      'Read the log of the "-ee" container in the task pod, and restart the pod.',
      'Pin control_plane_ee_image to the version of AWX, never to "latest".',
      'If a redeploy replaced the Secret NAME-receptor-ca, every node needs its bundle again.',
    ],
  };
}

/** Where every route passes a lost node: the one nearest to the control plane. */
function firstLostRelay(scene: Scene, { hostname }: Instance): Instance | undefined {
  const { live } = scene;
  const lost = (name: string): Instance[] => [live.instance(name) ?? []].flat().filter((each) => scene.isLost(each));
  if (live.routes((name) => name !== hostname && lost(name).length > 0).has(hostname)) return undefined;
  return pathTo(hostname, live.routes()).slice(0, -1).flatMap(lost)[0];
}

function relayDown(scene: Scene, { hostname }: Instance, relay: Instance): Draft {
  const { live } = scene;
  const name = relay.hostname;
  const behind = live.behind(name);
  const isOnlyWay = behind.some((each) => each.hostname === hostname);
  const alsoLost = behind.filter((each) => each.hostname !== hostname && scene.isLost(each));
  const [own] = isControl(relay) ? [controlNodeDown(scene, relay)] : ownCauses(scene, relay);
  const state =
    relay.state === 'ready' ? 'still reads ready, as a dead node does for 3 to 4 minutes' : `is ${relay.state}`;
  return {
    id: 'hop-down',
    title: `${name} is down, and ${isOnlyWay ? `it is the only way to ${hostname}` : `so is a node on each other route to ${hostname}`}.`,
    evidence: [
      `The route is ${pathTo(hostname, live.routes()).join(' → ')}.`,
      `In AWX ${name} ${state}${relay.errors ? `: ${verbatim(relay.errors)}` : '.'}`,
      scene.heartbeatOf(relay),
      ...(alsoLost.length > 0 ? [`Also lost behind it: ${series(namesOf(alsoLost), 'and')}.`] : []),
      ...(own && own.id !== 'receptor-stopped' ? [own.title, ...(own.evidence ?? [])] : []),
    ],
    advice: [
      ...(own?.advice ?? []),
      `Leave ${hostname} alone for now. It returns by itself, within 2 minutes of ${name}.`,
    ],
    places: own?.places ?? [],
  };
}

/** A relay that reads ready, with no sign of life since the node was last heard. */
function suspectRelay(scene: Scene, instance: Instance): Draft[] {
  const { live } = scene;
  const relay = pathTo(instance.hostname, live.routes())
    .slice(1, -1)
    .flatMap((name) => live.instance(name) ?? [])
    .find((each) => !scene.hasAnswered(each) && !scene.carriesTraffic(each, instance));
  const behind = relay ? live.behind(relay.hostname) : [];
  if (!relay || !behind.includes(instance)) return [];
  const [other] = behind.filter((each) => each !== instance && each.checkable && each.state === 'ready');
  return [
    {
      id: 'hop-suspect',
      title: `Or the route through ${relay.hostname} has only just broken. AWX takes 3 to 4 minutes to notice that.`,
      evidence: [scene.heartbeatOf(relay)],
      advice: [
        other
          ? `Check ${other.hostname}, which is behind it too. If that passes, the route works.`
          : 'Look again in 3 minutes. If it still reads ready then, the route works.',
      ],
    },
  ];
}

/** Work that fails for such a fault has reached the node, so it is not why there is no route. */
const failsAfterArrival = ({ effect, concern }: FileError): boolean =>
  effect?.kind === 'breaks-work' && concern !== undefined;

function inFiles(scene: Scene, instance: Instance): Draft[] {
  const { hostname } = instance;
  const misnamed = scene.counterparts.misnamed(hostname);
  const errors = errorsOf(scene, instance).filter((error) => !failsAfterArrival(error));
  const diallers = scene.live.diallersOf(hostname).filter(({ established }) => !established);
  const drift = [instance, ...diallers.flatMap(({ from }) => scene.live.instance(from) ?? [])]
    .flatMap((each) => scene.driftOf(each).filter(({ otherEnd }) => each === instance || otherEnd === hostname))
    .filter(({ rule }) => rule === DRIFT_RULES.peers || rule === DRIFT_RULES.port)
    .flatMap(({ source, finding }) => see({ source, at: finding.at }, finding.message));
  const causes: (Draft | false | undefined)[] = [
    misnamed && {
      id: 'wrong-node-id',
      title: `The file of ${hostname} gives it ${misnamed.id ? `the ID ${quote(misnamed.id)}` : 'no ID'}, and AWX looks for its exact host name.`,
      advice: [`Set the node's ID to ${quote(hostname)}, with a certificate for that ID, and restart receptor.`],
      places: see(misnamed.sources[0].id, 'Its ID'),
    },
    drift.length > 0 && {
      id: 'files-differ',
      title: `The files and AWX disagree on how ${hostname} is linked.`,
      advice: [NEW_BUNDLE, 'Or correct the line by hand, and restart receptor.'],
      places: drift,
    },
    errors.length > 0 && {
      id: 'fault-in-file',
      title: `The files have a fault that keeps ${hostname} out of the mesh, if they are what is deployed.`,
      advice: ['Correct it, deploy the file, and restart receptor.'],
      places: errors.slice(0, 3),
    },
  ];
  return causes.filter((cause) => cause !== false && cause !== undefined);
}

/** With the way to it open, the node itself or its own link. */
function ownCauses(scene: Scene, instance: Instance): Draft[] {
  const { hostname } = instance;
  const probes = scene.probesOf(hostname);
  const proven = [
    ...inFiles(scene, instance),
    ...probes.flatMap((probe) => probeCause(probe, scene.snapshot.takenAt) ?? []),
  ];
  const likely = instance.lastSeen === null ? neverJoined(scene, instance) : wentSilent(scene, instance);
  const places = definitionOf(scene, hostname);
  return [...proven, ...(proven.length > 0 ? [] : likely).map((cause) => ({ places, ...cause }))];
}

function neverJoined(scene: Scene, instance: Instance): Draft[] {
  const { hostname } = instance;
  const { live } = scene;
  const links = [...live.dialsOf(hostname), ...live.diallersOf(hostname)].filter(({ established }) => !established);
  const stale = links.filter(({ from }) => !live.controls.some((control) => control.hostname === from));
  const waiting = links.map(({ from, address }) => `The link from ${from} to ${address} has never formed.`);
  const notRunning: Draft = {
    id: 'never-joined',
    title: `Receptor is not running on ${hostname}, or a connection to or from it fails.`,
    evidence: [scene.heartbeatOf(instance), ...waiting],
    advice: [
      'Run its install bundle if you have not. Then see "systemctl status receptor" and its log, which "meshwright why -" can explain.',
      ...links.map(
        ({ from, address }) => `See that ${from} resolves and reaches ${address}: DNS, and any firewall on the port.`,
      ),
      `Its node.id must be exactly ${quote(hostname)}.`,
    ],
  };
  const [first] = stale;
  if (!first) return [notRunning];
  const dialler = first.from === hostname ? 'it' : first.from;
  return [
    {
      id: 'stale-bundle',
      title: `AWX has a peer for ${first.from} that the node may not know: its bundle is probably older than that peer.`,
      evidence: waiting,
      advice: [
        `Download the install bundle of ${first.from} again, and run it, so that ${dialler} dials ${first.address}.`,
      ],
    },
    { ...notRunning, evidence: [scene.heartbeatOf(instance)] },
  ];
}

function wentSilent(scene: Scene, instance: Instance): Draft[] {
  const { hostname, errors } = instance;
  const blocked: Draft = {
    id: 'work-blocked',
    title: `${hostname} is in the mesh, but work does not get to its control service.`,
    advice: [
      'Look for firewallrules on it and on each node of its route. They apply to replies too.',
      'Its control service must be named "control", and trust only the mesh CA.',
    ],
  };
  // It has advertised itself since the check began to fail.
  if (
    /Work unit expired/i.test(errors) &&
    scene.basisOf(instance) === 'checked' &&
    Math.abs(scene.silenceOf(instance)) < 15_000
  )
    return [withEvidence(blocked, scene.heartbeatOf(instance))];
  const links = [...scene.live.dialsOf(hostname), ...scene.live.diallersOf(hostname)].filter(
    ({ from, to }) => !scene.live.behind(hostname).some((other) => [from, to].includes(other.hostname)),
  );
  const ways = links.slice(0, 3).map(({ from, address }) => `from ${from} to ${address}`);
  const checkLink = `see that its port has not changed, and that the link ${series(ways, 'or') || 'to it'} is open`;
  if (scene.probesOf(hostname).some(sawReceptor))
    return [
      {
        id: 'link-cut',
        title: `Receptor runs on ${hostname}, but its link to the mesh is cut.`,
        advice: [`On the node that dials, read receptor's log, and ${checkLink}.`],
      },
      blocked,
    ];
  return [
    {
      id: 'receptor-stopped',
      title: `Receptor has stopped on ${hostname}, or its own link is cut.`,
      evidence: [`It had joined. ${scene.heartbeatOf(instance)}`],
      advice: [
        `On ${hostname} run "systemctl status receptor", and restart it if it is not running.`,
        `If it runs, ${checkLink}.`,
      ],
    },
  ];
}
