import { commands, ProgressLocation, window } from 'vscode';
import { caveatOf, checkHealth, listInstances, type AwxClient } from '../../../server/src/live';
import type { HealthResult, Instance } from '../../../server/src/protocol';
import { inert, signalOf } from './prompts';
import type { LiveSession } from './session';

async function pick(instances: readonly Instance[]): Promise<readonly Instance[] | undefined> {
  const choices = instances.map((instance) => ({
    label: instance.hostname,
    description: `${instance.type} · ${instance.state}`,
    chosen: [instance],
  }));
  const choice = await window.showQuickPick(
    [{ label: 'All instances', description: '', chosen: instances }, ...choices],
    {
      title: 'Run Health Check',
      placeHolder: 'AWX takes a node that fails its check out of service',
    },
  );
  return choice?.chosen;
}

/** With a button, a notification shows its whole text. */
async function showFailure(text: string): Promise<void> {
  if (await window.showErrorMessage(inert(text), 'Show Instances'))
    await commands.executeCommand('meshwright.instances.focus');
}

function show(results: readonly HealthResult[]): void {
  const failed = results.filter(({ healthy }) => !healthy);
  const sentence = (result: HealthResult): string => {
    const { hostname, state, errors } = result.instance;
    return `${hostname} is ${result.healthy ? 'healthy.' : errors ? `${state}: ${errors}` : `${state}.`} ${caveatOf(result)}`.trim();
  };
  const [only] = results.length === 1 ? results : [];
  const unchecked = results.find(({ basis }) => basis === 'not-permitted');
  if (failed.length > 0) void showFailure(failed.map(sentence).join(' '));
  else
    void window.showInformationMessage(
      inert(
        only ? sentence(only) : `All ${results.length} instances are healthy. ${unchecked ? caveatOf(unchecked) : ''}`,
      ),
    );
}

export async function runHealthCheck(session: LiveSession, client: AwxClient, hostname?: string): Promise<void> {
  // A node with no check of its own is judged by its stored state, which must be fresh.
  const instances = await listInstances(client);
  const chosen =
    hostname === undefined ? await pick(instances) : instances.filter((instance) => instance.hostname === hostname);
  const [first] = chosen ?? [];
  if (!chosen || !first) return;
  const title = inert(`Checking ${chosen.length === 1 ? first.hostname : `${chosen.length} instances`}`);
  await window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const onResult = ({ instance }: HealthResult): void => {
        session.update(instance);
        if (chosen.length > 1) progress.report({ increment: 100 / chosen.length });
      };
      try {
        show(await checkHealth(client, chosen, { signal: signalOf(token), onResult }));
      } catch (error) {
        if (!token.isCancellationRequested) throw error;
      }
    },
  );
}
