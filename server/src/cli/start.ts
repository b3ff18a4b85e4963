// Keep this entry point small. It loads the rest with V8's code cache.
import { loadLate } from '../core/late';

const isLanguageServer = process.argv.slice(2).join(' ') === 'lsp --stdio';
loadLate(isLanguageServer ? 'server-main.js' : 'cli-main.js');
