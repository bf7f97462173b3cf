// `write-file-atomic`, with its types. A reader sees the old file or the new one, and a symbolic link stays one.

// @ts-types="@types/write-file-atomic"
export { default as writeFileAtomic } from "write-file-atomic";
