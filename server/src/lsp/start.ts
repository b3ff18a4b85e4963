// As little as can be: all else comes from a file that has its compiled code beside it.
import { loadLate } from '../core/late';

loadLate('server-main.js');
