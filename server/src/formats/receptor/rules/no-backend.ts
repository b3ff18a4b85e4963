import { defineRule, fix, type Rule } from '../../../core';
import { firstContentLine } from '../../../syntax';
import { addEntry, setField } from '../edits';
import { flag, text } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { entrySchema, LISTENERS, PEERS } from '../table';

export const noBackend: Rule<ReceptorConfig> = defineRule({
  id: 'receptor/no-backend',
  severity: 'error',
  reason:
    'A backend is a listener, a peer or `local-only`. With none, receptor logs "Nothing to do - no backends are running" and exits, and at log level `error` it does not even say that. AWX writes such a file for an instance with no listener port and no peers.',
  bad: '- node:\n    id: exec1\n- control-service:\n    service: control\n',
  good: '- node:\n    id: exec1\n- control-service:\n    service: control\n- tcp-listener:\n    port: 27199\n',
  *check(config) {
    const { entries, layout, source } = config;
    const [localOnly] = entriesNamed(config, 'local-only');
    const isLocal = localOnly && (layout === 'list' || flag(localOnly, 'local').value !== false);
    const isCommand = entries.some(
      ({ name }) => entrySchema(name)?.['x-count'] === 'alone' || name === 'command-runner',
    );
    if (!config.complete || isLocal || isCommand || entriesNamed(config, ...LISTENERS, ...PEERS).length > 0) return;

    const [server] = entriesNamed(config, 'tls-server');
    const tls = server && text(server, 'name').value;
    const listener = addEntry(config, 'tcp-listener', { port: '27199', ...(tls && { tls }) });
    const local = localOnly
      ? setField(config, localOnly, 'local', 'true')
      : addEntry(config, 'local-only', layout === 'list' ? {} : { local: 'true' });
    yield {
      at: entriesNamed(config, 'node')[0]?.at ?? entries[0]?.at ?? firstContentLine(source.text),
      message:
        'This node has no backend, so receptor exits at once and never joins the mesh. Add a listener for other nodes to dial, a peer to dial one of them, or "local-only".',
      fixes: [...fix('Listen on port 27199', false, listener), ...fix('Run alone, with "local-only"', false, local)],
    };
  },
});
