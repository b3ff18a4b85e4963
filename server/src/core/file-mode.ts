/** A decimal file mode whose digits were surely meant as octal. Some, such as 420 for 0644, are written on purpose. */
export const looksOctal = (mode: number): boolean =>
  /^[4-7][0-7][0-7]$/.test(String(mode)) && ![416, 420, 432, 436, 504, 511].includes(mode);

export const octal = (mode: number): string => `0${mode.toString(8).padStart(3, '0')}`;
