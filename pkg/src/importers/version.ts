/** Goes up when a file may give other text than before, so that libraries read it again. */
export const IMPORTER_VERSION = 3;
