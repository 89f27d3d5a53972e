/** "1 volume", "3 volumes", "2 addresses". */
export function count(amount: number, noun: string): string {
  return `${amount} ${amount === 1 ? noun : plural(noun)}`;
}

/** "a, b, c and 4 more". */
export function listSome(names: readonly string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** In the form that the flags take: "500ms", "45s", "10m", "1h30m". */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)}ms`;
  const seconds = Math.round(milliseconds / 1000);
  const [hours, days] = [Math.floor(seconds / 3600), Math.floor(seconds / 86_400)];
  const parts = { d: days, h: hours % 24, m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts)
    .map(([unit, amount]) => (amount > 0 ? `${amount}${unit}` : ''))
    .join('');
}

/** Quotes a word for a command that is suggested to the user, so that other people's names stay text in a shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A flag with its value, for a suggested command. A value that starts with a dash must not read as another flag. */
export function flagWith(flag: string, value: string): string {
  return `--${flag}${value.startsWith('-') ? '=' : ' '}${shellWord(value)}`;
}

/** "NAME (ID)", or the ID of a network that has no name. */
export function networkLabel(id: string, name: string | undefined): string {
  return name ? `${name} (${id})` : id;
}

/** "a, b and c". */
export function listAll(names: readonly string[], conjunction: 'and' | 'or'): string {
  return [names.slice(0, -1).join(', '), ...names.slice(-1)].filter(Boolean).join(` ${conjunction} `);
}

/** "volumes", "addresses". */
export function plural(noun: string): string {
  return noun.endsWith('s') ? `${noun}es` : `${noun}s`;
}
