// Keep this entry point small. It loads the rest with V8's code cache.
import { startProgram } from '../core/late';

startProgram('server-main.js');
