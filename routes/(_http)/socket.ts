// Serves a WebSocket, and drops a client that is gone or revoked.

import type { Transport } from "../../core/live/connection.ts";
import { Refusal } from "../../core/platform/refusal.ts";
import type { RouteContext } from "../../host/define.ts";

/** A client that neither answers a WebSocket ping nor takes what it is sent for this long is gone. */
const SILENCE_SECONDS = 30;
/** More than every channel's window together. Only a client that has stopped reading gets here. */
const MAX_BUFFERED_BYTES = 64 * 1024 * 1024;
/** Each waiting message costs about 1 KiB however short it is, and Deno keeps them until the client reads or hangs up. */
const MAX_UNREAD_MESSAGES = 10_000;
/** The standard's codes for a refusal are closed to scripts, so this is one from the private range. */
const CLOSE_REFUSED = 4000;

interface Receiver extends Disposable {
  receive(data: string | Uint8Array<ArrayBuffer>): void;
}

export function serveSocket(
  { req, state: { daemon, device } }: RouteContext,
  open: (transport: Transport) => Receiver,
): Response {
  const { socket, response } = upgrade(req);
  const resources = new DisposableStack();
  const close = (reason: string): void => {
    if (resources.disposed) return;
    daemon.log.record("connection.closed", { deviceId: device.id, reason });
    // At once, since the closing handshake with a dead peer never ends.
    resources.dispose();
    socket.close(CLOSE_REFUSED, reason);
  };
  const send = boundedSender(socket, () => close("Too much is unread"));
  const connection = resources.use(open({ send, close }));
  resources.defer(daemon.devices.revoked.on((id) => id === device.id && close("This device was signed out")));
  resources.defer(whenStuck(socket, () => close("Nothing was read")));

  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
    connection.receive(typeof data === "string" ? data : new Uint8Array(data));
  socket.onclose = socket.onerror = () => resources.dispose();
  return response;
}

function upgrade(req: Request): Deno.WebSocketUpgrade {
  try {
    return Deno.upgradeWebSocket(req, { idleTimeout: SILENCE_SECONDS });
  } catch {
    throw new Refusal("invalid", "Cannot serve /ws: the request is not a WebSocket upgrade");
  }
}

function boundedSender(socket: WebSocket, onOverflow: () => void): Transport["send"] {
  let buffered = 0;
  let sentSinceRead = 0;
  return (data) => {
    sentSinceRead = socket.bufferedAmount < buffered || buffered === 0 ? 0 : sentSinceRead + 1;
    if (socket.bufferedAmount > MAX_BUFFERED_BYTES || sentSinceRead > MAX_UNREAD_MESSAGES) onOverflow();
    else if (socket.readyState === WebSocket.OPEN) socket.send(data);
    buffered = socket.bufferedAmount;
  };
}

/** Deno's own idle timeout does not fire while a send is blocked. Returns the function that stops watching. */
function whenStuck(socket: WebSocket, onStuck: () => void): () => void {
  let unsent = 0;
  socket.addEventListener("message", () => unsent = 0);
  const timer = setInterval(() => {
    if (unsent > 0 && socket.bufferedAmount >= unsent) onStuck();
    unsent = socket.bufferedAmount;
  }, SILENCE_SECONDS * 1000);
  return () => clearInterval(timer);
}
