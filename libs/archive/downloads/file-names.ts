const MAX_CHARACTERS = 40;
const RESERVED_BY_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

/** A title as the start of a file's name: in its own script, and in ASCII for programs that cannot take that. */
export function fileNameOf(title: string, fallback: string): { name: string; ascii: string } {
  const tidy = (text: string, unwanted: RegExp): string => {
    const words = text
      .replace(/['’]/g, '')
      .replace(unwanted, '_')
      .replace(/^[-_]+/, '');
    const name = Array.from(words)
      .slice(0, MAX_CHARACTERS)
      .join('')
      .replace(/[-_]+$/, '');
    return name && !RESERVED_BY_WINDOWS.test(name) ? name : fallback;
  };
  return {
    name: tidy(title.normalize('NFC').replace(/\p{Default_Ignorable_Code_Point}/gu, ''), /[^\p{L}\p{M}\p{N}-]+/gu),
    ascii: tidy(title.normalize('NFKD').replace(/\p{M}/gu, ''), /[^a-zA-Z\d-]+/g),
  };
}
