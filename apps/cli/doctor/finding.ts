/** A note is something that was chosen, or will pass, and that someone on call should know of. */
export interface Finding {
  name: string;
  level: 'ok' | 'note' | 'problem';
  message: string;
}

export const ok = (name: string, message: string): Finding => ({ name, level: 'ok', message });
export const note = (name: string, message: string): Finding => ({ name, level: 'note', message });
export const problem = (name: string, message: string): Finding => ({ name, level: 'problem', message });
