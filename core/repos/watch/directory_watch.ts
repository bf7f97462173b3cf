// Changes in a set of directories, collected until they are asked for.

export interface Change {
  path: string;
  /** A directory may have come or gone. */
  directory: boolean;
}

export interface DirectoryWatch extends Disposable {
  /** Replaces the set, one call at a time. A directory does not stand for those below it. False if some were refused. */
  watch(directories: Set<string>): Promise<boolean>;
  drain(): Change[];
}
