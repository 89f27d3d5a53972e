import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** How text is shown on one stream. */
export interface Style {
  readonly color: boolean;
  readonly colors: Colors;
  /** Where prose wraps. Absent for a pipe or a file, where one sentence stays one line for `grep`. */
  readonly width?: number;
}

const WIDEST = 110;

export function styleOf({ isTTY, columns }: Partial<NodeJS.WriteStream>, env = process.env): Style {
  const forced = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : undefined;
  const color = !env.NO_COLOR && (forced ?? (isTTY === true && env.TERM !== 'dumb'));
  const width = isTTY && columns ? Math.min(columns, WIDEST) : undefined;
  return { color, colors: picocolors.createColors(color), width };
}
