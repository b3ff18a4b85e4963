// Bundled by itself, since it is large and few need it.
export { KubeConfig } from '@kubernetes/client-node/dist/config.js';
