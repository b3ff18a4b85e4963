import { ago, type ReceptorNode, type ReceptorStatus } from '../../../../server/src/live';
import { ICONS, joined, Row } from '../../rows';
import type { Target } from '../connections';
import type { ReceptorServer } from '../servers';

function details({ neighbours, workTypes, advertisedAt }: ReceptorNode): Row<Target>[] {
  const advertised = advertisedAt ? ago(Date.now() - Date.parse(advertisedAt)) : 'never: it has no control service';
  return [
    new Row('Advertised', { description: advertised, icon: 'heart' }),
    ...workTypes.map(
      ({ name, signed }) =>
        new Row<Target>('Work type', { description: joined(name, signed && 'signed'), icon: 'play' }),
    ),
    ...neighbours.map(
      ({ id, cost }) => new Row<Target>('Linked to', { description: joined(id, `cost ${cost}`), icon: 'arrow-swap' }),
    ),
  ];
}

export function receptorRows(server: ReceptorServer, { id: own, version, nodes }: ReceptorStatus): Row<Target>[] {
  return nodes.map((node) => {
    const { id, via, workTypes } = node;
    const route = id === own ? `this node, ${version}` : via === id ? 'direct' : via ? `via ${via}` : 'no route';
    return new Row(id, {
      description: joined(route, workTypes.map(({ name }) => name).join(', ')),
      icon: via ? ICONS.good : ICONS.bad,
      context: 'receptorNode',
      target: { server, instance: id },
      children: () => details(node),
    });
  });
}
