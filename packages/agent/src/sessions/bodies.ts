/** More than anyone reads, and little enough to lay out at once. */
export const BODY_LIMIT = 100_000;
