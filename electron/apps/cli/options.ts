/** The global options. */
export interface Options {
  repo?: string;
  json?: boolean;
}

export interface PolicyOptions extends Options {
  approve?: boolean;
  keepGoing?: boolean;
}

export function getPolicy({ approve = false, keepGoing = false }: PolicyOptions): {
  approve: boolean;
  keepGoing: boolean;
} {
  return { approve, keepGoing };
}
