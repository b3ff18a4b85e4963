/** These are 0640, 0644, 0660, 0664, 0770 and 0777, which people write in decimal on purpose. */
const USUAL_DECIMAL_MODES = [416, 420, 432, 436, 504, 511];

/** Whether the digits of a decimal file mode were surely meant as octal. */
export const looksOctal = (mode: number): boolean =>
  /^[4-7][0-7][0-7]$/.test(String(mode)) && !USUAL_DECIMAL_MODES.includes(mode);

export const octal = (mode: number): string => `0${mode.toString(8).padStart(3, '0')}`;
