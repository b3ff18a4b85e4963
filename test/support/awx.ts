import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const LOGIN = {
  token: 'write-token-8f3a',
  readToken: 'read-token-51c7',
  username: 'admin',
  password: 'pässword-77e1',
};

export const HEALTHY_MESH = [
  { hostname: 'awx-task-7c9d5b6f48-x2k4q', node_type: 'control' },
  { hostname: 'hop1.example.com', node_type: 'hop' },
  { hostname: 'exec1.example.com' },
  { hostname: 'exec2.example.com' },
  { hostname: 'exec3.example.com' },
];

export const SIGNATURE_ERROR =
  'Remote error: ERROR: could not parse response: ERROR: work type did not expect a signature';

const json = (status: number, body) => ({ status, type: 'application/json', body: JSON.stringify(body) });
const NO_PAGE = { status: 404, type: 'text/html', body: '<!doctype html><title>Not Found</title>' };
const now = () => new Date().toISOString().replace('Z', '000Z');

function instanceRow(spec, id: number, api: string) {
  const { node_type = 'execution', checkErrors, ...given } = spec;
  const url = `${api}instances/${id}/`;
  const isHop = node_type === 'hop';
  return {
    id,
    url,
    related: node_type === 'execution' ? { health_check: `${url}health_check/` } : {},
    node_type,
    node_state: 'ready',
    enabled: true,
    errors: '',
    capacity: isHop ? 0 : 241,
    consumed_capacity: 0,
    capacity_adjustment: '1.00',
    jobs_running: 0,
    version: isHop ? '' : node_type === 'control' ? '24.6.1' : 'ansible-runner-2.4.0',
    last_seen: now(),
    last_health_check: isHop ? null : now(),
    health_check_pending: false,
    ...given,
  };
}

function page(rows, url: URL) {
  const size = Math.min(Number(url.searchParams.get('page_size')) || 25, 200);
  const number = Number(url.searchParams.get('page') ?? 1);
  const query = new URLSearchParams({ ...Object.fromEntries(url.searchParams), page: String(number + 1) });
  const next = number * size < rows.length ? `${url.pathname}?${query}` : null;
  return json(200, { count: rows.length, next, results: rows.slice((number - 1) * size, number * size) });
}

/**
 * Answers as AWX 24.6.1 does. An instance's `checkErrors` are what its next health checks find, one each.
 * `intercept` may answer a request itself, by returning true.
 */
export async function startAwx({
  instances: specs = HEALTHY_MESH as object[],
  root = '/api/',
  checkMs = 50,
  tls = undefined,
  user = {},
} = {}) {
  const api = `${root}v2/`;
  const instances = specs.map((spec, index) => instanceRow(spec, index + 1, api));
  const findings = specs.map((spec) => [...(spec['checkErrors'] ?? [])]);

  const finishCheck = (instance) => {
    const errors = findings[instance.id - 1].shift() ?? '';
    const outcome = errors ? { node_state: 'unavailable', capacity: 0 } : { node_state: 'ready', capacity: 241 };
    Object.assign(instance, outcome, { errors, health_check_pending: false, last_health_check: now() });
  };

  const answer = (request: http.IncomingMessage, url: URL) => {
    const { pathname } = url;
    if (pathname === root) return json(200, { description: 'AWX REST API', current_version: api });
    if (pathname === '/api/' && root === '/api/controller/') return json(200, { apis: { controller: root } });
    if (!pathname.startsWith(api)) return NO_PAGE;
    const basic = `Basic ${Buffer.from(`${LOGIN.username}:${LOGIN.password}`).toString('base64')}`;
    const canWrite = [basic, `Bearer ${LOGIN.token}`].includes(request.headers.authorization);
    if (!canWrite && request.headers.authorization !== `Bearer ${LOGIN.readToken}`) {
      return json(401, {
        detail: 'Authentication credentials were not provided. To establish a login session, visit /api/login/.',
      });
    }
    if (request.method !== 'GET' && !canWrite)
      return json(403, { detail: 'You do not have permission to perform this action.' });
    const [kind, id, related] = pathname.slice(api.length).split('/');
    if (kind === 'me') return page([{ username: 'admin', is_superuser: true, is_system_auditor: false, ...user }], url);
    if (kind !== 'instances') return NO_PAGE;
    if (!id) return page(instances, url);
    const instance = instances.find((each) => String(each.id) === id);
    if (!instance || (related && !instance.related[related]))
      return json(404, { detail: 'No Instance matches the given query.' });
    if (request.method === 'GET') return json(200, instance);
    if (instance.health_check_pending)
      return json(200, { msg: `Health check was already in progress for ${instance.hostname}.` });
    instance.health_check_pending = true;
    if (awx.checkMs !== Infinity) setTimeout(() => finishCheck(instance), awx.checkMs);
    return json(200, { msg: `Health check is running for ${instance.hostname}.` });
  };

  const listener = async (request: http.IncomingMessage, response: http.ServerResponse) => {
    awx.requests.push({
      method: request.method,
      url: request.url,
      authorization: request.headers.authorization,
      body: await text(request),
    });
    if (awx.intercept?.(request, response)) return;
    const { status, type, body } = answer(request, new URL(request.url, 'http://awx'));
    response.writeHead(status, { 'Content-Type': type }).end(body);
  };
  const server = (tls ? https.createServer(tls, listener) : http.createServer(listener)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const awx = {
    url,
    instances,
    checkMs,
    requests: [],
    intercept: undefined,
    env: { CONTROLLER_HOST: url, CONTROLLER_OAUTH_TOKEN: LOGIN.token },
    /** Ends the checks that `checkMs: Infinity` holds. */
    finishChecks: () => instances.filter((each) => each.health_check_pending).forEach(finishCheck),
    close: () => new Promise((done) => server.close(done).closeAllConnections()),
  };
  return awx;
}
