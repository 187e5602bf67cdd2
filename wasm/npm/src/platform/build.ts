// The package's files have the same names in every release, so a page that stays open may be given later ones.

/** bundle.js fills this in. */
declare const BUILD: string;

/** The name that a page gives its workers. A script of another release would give another. */
export const workerName = () => `ravel ${BUILD}`;

export const MIXED_RELEASES = "the checker has been updated since this page loaded; reload the page";
