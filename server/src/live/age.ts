import ms from 'ms';

export const ago = (milliseconds: number): string =>
  milliseconds < 60_000 ? 'under a minute ago' : `${ms(milliseconds, { long: true })} ago`;
