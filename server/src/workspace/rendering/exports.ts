import {
  isDeployedTopic,
  renderingOf,
  type Document,
  type Exports,
  type NodeFacts,
  type Rendering,
  type Topic,
} from '../../core';

/** A template is no host's own file, so its node goes by the host's name, and nothing is added to it for one host. */
function asNodeOf({ kind, name, scope }: Rendering, facts: NodeFacts): NodeFacts {
  if (kind === 'manifest') return { ...facts, scope: scope ?? facts.scope };
  const { addPeer, addListener, ...shared } = facts;
  return { ...shared, scope, placeName: name };
}

/** A rendered document tells what is deployed. Names are given, and renamed, where they are written. */
export function asRendered(document: Document): Document {
  const rendering = renderingOf(document.source);
  if (!rendering) return document;
  return {
    ...document,
    planRename: () => undefined,
    exported(topic, project) {
      // One of several ways that a template may go is no fact.
      if (!isDeployedTopic(topic) || rendering.arms) return [];
      if (topic !== 'nodes') return document.exported(topic, project);
      const nodes = [...document.exported('nodes', project)].map((facts) => asNodeOf(rendering, facts));
      return nodes as Exports[Topic][] as Exports[typeof topic][];
    },
  };
}
