// Notifications: what they are about, what a push carries, and what became of each.

export type NewsKind = "waiting" | "finished" | "error" | "died";

/** @deprecated Notifications are about `AttentionItem`s. */
export interface News {
  kind: NewsKind;
  /** Differs for each dialog and each turn, and outlives the daemon. */
  key: string;
  /** The user has read it on the session's page. */
  read: boolean;
}

/** What one device wants to hear of. Without `details`, a notification names no repository, branch or command. */
export type PushPreferences = Record<NewsKind | "details", boolean>;

export interface PushSettings {
  subscribed: boolean;
  preferences: PushPreferences;
}

/** A browser's `PushSubscription.toJSON()`. */
export interface NewSubscription {
  endpoint: string;
  keys: { p256dh: string; auth: string };
}

/** The decrypted payload. It is a Declarative Web Push message, which Safari shows with no help from the worker. */
export interface PushMessage {
  web_push: 8030;
  notification: {
    title: string;
    body: string;
    /** The absolute URL that a tap opens. */
    navigate: string;
    /** A notification replaces the last one with its tag. */
    tag: string;
    /** `action` is the id of one of the dialog's options. */
    actions: { action: string; title: string }[];
    /** Empty in a test. `key` is the id of the `AttentionItem`. */
    data: { key?: string; sessionId?: string; dialogId?: string; machine?: string };
  };
  /** The length of the queue. */
  app_badge: number;
}

export interface PushLogEntry {
  id: string;
  at: number;
  title: string;
  /** The device's name, or null for what held it back from all of them. */
  device: string | null;
  result: "sent" | "held" | "retrying" | "refused";
  reason: string | null;
}

/** News that is no item of the queue, such as how a run of the landing queue went. */
export interface Announcement {
  /** The title is both of these, as in "shop: 3 landed". Without `details` it is the summary alone. */
  place: string;
  summary: string;
  body: string;
  tag: string;
  /** The page that a tap opens. */
  path: string;
  isTrouble: boolean;
}
