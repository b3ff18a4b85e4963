// Keep this entry point small. It loads the rest with V8's code cache.
import { startProgram } from '../core/late';

const isLanguageServer = process.argv.slice(2).join(' ') === 'lsp --stdio';
startProgram(isLanguageServer ? 'server-main.js' : 'cli-main.js');
