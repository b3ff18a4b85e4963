import { effect } from '@preact/signals-core';
import type { TopologyMessage } from '../../server/src/protocol';
import { startDetails } from './details';
import { listen } from './input';
import { editor, idOfMesh, lines, state, visits } from './model';
import { itemOf, selectAndShow, startStage } from './stage';
import { adoptTheme } from './theme';
import { search, startToolbar } from './toolbar';

function receive(message: TopologyMessage): void {
  if (message.type === 'state') state.value = message.state;
  else if (message.type === 'lines') lines.value = message;
  // A file that is half typed may name a node that the last good picture does not have.
  else if (itemOf(message.key)) selectAndShow(message.key);
}

/** Leaves with the editor what the panel needs in order to come back after a reload. */
function remember(): void {
  if (!state.value) return;
  const { mesh, live } = state.value;
  const before = editor.getState();
  editor.setState({ mesh: mesh ?? before?.mesh, isLive: live?.isOn ?? before?.isLive, visits: visits.value });
}

adoptTheme();
startStage();
startToolbar();
startDetails();
listen(search);
effect(remember);
window.addEventListener('message', ({ data }: MessageEvent<TopologyMessage>) => receive(data));

const lastVisit = visits.value[idOfMesh(editor.getState()?.mesh)];
editor.postMessage({ type: 'ready', hasSelection: (lastVisit?.selected.length ?? 0) > 0 });
