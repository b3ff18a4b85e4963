import type { WriteStream } from 'node:tty';

const QUIET_MS = 2000;
const REDRAW_MS = 100;

/** Goes through some files. Once the command has run for a while, a terminal shows how far it is. */
export function withProgress<T>(
  verb: string,
  files: readonly T[],
  visit: (file: T) => void,
  terminal: Pick<WriteStream, 'isTTY' | 'write' | 'clearLine' | 'cursorTo'> = process.stderr,
): void {
  let drawnAt: number | undefined;
  const erase = (): void => {
    terminal.cursorTo(0);
    terminal.clearLine(0);
  };
  try {
    for (const [index, file] of files.entries()) {
      const now = performance.now();
      const isDue = drawnAt === undefined ? now >= QUIET_MS : now >= drawnAt + REDRAW_MS;
      if (terminal.isTTY && isDue) {
        erase();
        terminal.write(`${verb} file ${index + 1} of ${files.length}`);
        drawnAt = now;
      }
      visit(file);
    }
  } finally {
    if (drawnAt !== undefined) erase();
  }
}
