// The figures of flow control, which the shim and every viewer agree on.

const KiB = 1024;

/** A viewer acknowledges at least this often. Above `LOW_WATERMARK`, a lagging viewer could wait for ever. */
export const ACK_EVERY_BYTES: number = 32 * KiB;
/** A lagging viewer has caught up, and gets its snapshot, once it owes no more than this. */
export const LOW_WATERMARK: number = 64 * KiB;
/** A program pauses this far ahead of its viewers. Ctrl-C shows after the backlog: 130 ms of it at 1 MB/s. */
export const HIGH_WATERMARK: number = 128 * KiB;
/** The most output in flight to one viewer, and so what a dead one costs the daemon in memory. */
export const WINDOW_BYTES: number = 256 * KiB;
/** Further behind than this, a snapshot is quicker than the output that it stands for. */
export const LAGGING_BYTES: number = 1024 * KiB;
/** A viewer that acknowledges nothing for this long, such as a phone in a pocket, stops holding the program back. */
export const STALL_MS = 10_000;
