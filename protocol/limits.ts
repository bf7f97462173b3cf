// Every size and count past which Arboretum refuses.

const KiB = 1024;
const MiB = 1024 * KiB;

/** A JSON body, or one WebSocket message. The client splits a larger paste. */
export const MAX_MESSAGE_BYTES: number = MiB;
export const MAX_PROMPT_BYTES: number = 256 * KiB;
export const MAX_IMAGE_BYTES: number = 20 * MiB;
export const MAX_FILE_BYTES: number = 20 * MiB;
export const MAX_SAVED_PROMPTS = 200;
export const MAX_HOOK_PAYLOAD_BYTES: number = 20 * MiB;

export const MIN_COLS = 2;
export const MAX_COLS = 1000;
export const MIN_ROWS = 2;
export const MAX_ROWS = 500;

export const MAX_LIVE_SESSIONS = 100;
/** Terminals attached on one connection. */
export const MAX_CHANNELS = 100;
/** Topics watched on one connection. */
export const MAX_TOPICS = 100;
