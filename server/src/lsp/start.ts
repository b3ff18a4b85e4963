// Keep this entry point small. It loads the rest with V8's code cache.
import { loadLate } from '../core/late';

loadLate('server-main.js');
