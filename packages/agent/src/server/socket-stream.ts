import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";
import type { WebSocket } from "ws";

const INVALID_PAYLOAD = 1007;

/** The connection checks the fields. It only needs each message to be an object. */
function parseMessage(text: string): AnyMessage | null {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && !Array.isArray(value) ? (value as AnyMessage | null) : null;
  } catch {
    return null;
  }
}

/** An accepted WebSocket as an ACP stream, one message to a frame. */
export function socketStream(socket: WebSocket): Stream {
  let isCancelled = false;
  // ws closes the socket after an error, such as an oversized message. Unheard, the error would be thrown.
  socket.on("error", () => {});
  return {
    readable: new ReadableStream({
      start(controller) {
        socket.on("message", (data) => {
          if (socket.readyState !== socket.OPEN) return;
          const message = parseMessage(data.toString());
          if (message) controller.enqueue(message);
          else socket.close(INVALID_PAYLOAD, "A message must be one JSON object.");
        });
        socket.on("close", () => {
          if (!isCancelled) controller.close();
        });
      },
      cancel() {
        isCancelled = true;
        socket.close();
      },
    }),
    writable: new WritableStream({
      // A send fails only when the socket is closing, and the readable side reports that.
      write: (message) => new Promise((resolve) => socket.send(JSON.stringify(message), () => resolve())),
      close: () => socket.close(),
      abort: () => socket.terminate(),
    }),
  };
}
