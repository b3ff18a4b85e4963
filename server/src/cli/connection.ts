import { AwxClient, baseUrl, readAuthorities, type Login, type Session } from '../live';
import { proxyAgentFor } from '../live/proxy';
import { CannotRun, warn } from './terminal';

/** The awx CLI's variables, each also under its older name. */
const setting = (...names: readonly string[]): string | undefined =>
  ['CONTROLLER', 'TOWER'].flatMap((prefix) => names.map((name) => process.env[`${prefix}_${name}`])).find(Boolean);

function loginFromEnvironment(): Login {
  const [token, password] = [setting('OAUTH_TOKEN', 'TOKEN'), setting('PASSWORD')];
  if (token) return { token };
  if (password) return { username: setting('USERNAME') ?? 'admin', password };
  throw new CannotRun('set CONTROLLER_OAUTH_TOKEN, or CONTROLLER_USERNAME and CONTROLLER_PASSWORD');
}

export async function connect(): Promise<Session> {
  const url = setting('HOST');
  if (!url) throw new CannotRun('set CONTROLLER_HOST to the address of your AWX');
  const verifyTls = !/^(?:n|no|f|false|off|0)$/i.test(setting('VERIFY_SSL') ?? '');
  const isSecure = baseUrl(url).protocol === 'https:';
  const caFile = ['REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'SSL_CERT_FILE']
    .map((name) => process.env[name])
    .find(Boolean);
  const ca = caFile && isSecure && verifyTls ? await readAuthorities(caFile) : undefined;
  const client = new AwxClient({
    url,
    login: loginFromEnvironment(),
    verifyTls,
    ca,
    agent: proxyAgentFor(baseUrl(url)),
  });
  if (!verifyTls && isSecure) warn(`the certificate of ${client.base.origin} is not verified`);
  const user = await client.me();
  if (!user.seesAll)
    warn(
      `${user.name} is no administrator or auditor, so AWX shows only the instances of groups that they have a role on`,
    );
  return { client, user };
}
