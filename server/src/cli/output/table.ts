import stringWidth from 'string-width';

export function table(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0);
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
