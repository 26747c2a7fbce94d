/** How many lines of a change are fetched at a time. */
export const LINES_PER_PAGE = 128;
