/** An inventory folder in which each file gives one host, named after the file. */
export const INVENTORY_FOLDER = {
  'inventory/hosts.ini': 'ini\n',
  'inventory/hosts.old': 'old\n',
  'inventory/notes.txt': 'txt\n',
  'inventory/credentials/join.creds': 'creds\n',
  'inventory/my-artifacts/admin': 'artifacts\n',
};

const extensions = (value: string) => `[defaults]\ninventory_ignore_extensions = ${value}\n`;
const patterns = (value: string) => `[inventory]\nignore_patterns = ${value}\n`;

/** Settings, and the hosts that ansible-inventory finds with them. */
export const IGNORE_SETTINGS: { config: string; env?: Record<string, string>; path?: string; hosts: string }[] = [
  { config: '', hosts: 'artifacts creds ini old' },
  { config: extensions('.creds, .old'), hosts: 'artifacts ini txt' },
  { config: extensions('".creds", \'old\' ; a comment'), hosts: 'artifacts ini txt' },
  { config: extensions('\n  .creds,\n  # a comment\n  .old'), hosts: 'artifacts ini txt' },
  { config: extensions('artifacts, .ini'), hosts: 'creds old txt' },
  { config: extensions('.creds,'), hosts: '' },
  { config: `${extensions('.old')}[inventory]\nIgnore_Extensions: .creds\n`, hosts: 'artifacts ini old txt' },
  { config: '[DEFAULT]\nignore_patterns = cred\n[inventory]\n', hosts: 'artifacts ini old' },
  { config: '[DEFAULT]\nignore_patterns = cred\n', hosts: 'artifacts creds ini old' },
  { config: patterns('artifacts, credentials'), hosts: 'ini old' },
  { config: patterns('\\Aartifacts, \\.old\\Z'), hosts: 'artifacts creds ini' },
  { config: patterns('^(?!hosts)'), hosts: 'ini old' },
  { config: '[defaults]\ninventory_ignore_patterns = ^join\n', hosts: 'artifacts ini old' },
  { config: extensions('.old'), env: { ANSIBLE_INVENTORY_IGNORE: '.creds' }, hosts: 'artifacts ini old txt' },
  { config: patterns('hosts'), env: { ANSIBLE_INVENTORY_IGNORE_REGEX: 'cred' }, hosts: 'artifacts ini old' },
  { config: patterns('cred'), path: 'etc/my.cfg', env: { ANSIBLE_CONFIG: 'etc/my.cfg' }, hosts: 'artifacts ini old' },
  { config: patterns('cred'), path: 'etc/ansible.cfg', env: { ANSIBLE_CONFIG: 'etc' }, hosts: 'artifacts ini old' },
  { config: patterns('cred'), path: '.ansible.cfg', hosts: 'artifacts ini old' },
];

export const hostsIn = (listing: string) => (JSON.parse(listing).ungrouped?.hosts ?? []).sort().join(' ');
