/** The name of a repository's settings file, at its root. */
export const REPOSITORY_FILE = 'jefe.json';
