import picocolors from 'picocolors';

/** The command could not run. Its message is the one line that the user sees, and the exit code is 2. */
export class CannotRun extends Error {}

export const colours = picocolors.createColors(process.stdout.isTTY && process.stdout.hasColors());

/** Text from a file or a server must not steer the terminal. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n]/gu, (char) => (char === '\t' ? ' ' : '\ufffd'));

export const print = (text: string): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

export const warn = (text: string): void => void process.stderr.write(`meshwright: ${printable(text)}\n`);
