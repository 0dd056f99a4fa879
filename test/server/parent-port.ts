// Makes a forked Node process look as Electron's utility process does: a `parentPort`, and no `process.send`.
const send = process.send?.bind(process);

Object.assign(process, {
  send: undefined,
  parentPort: {
    postMessage: (message: unknown) => send?.(message),
    on: (_: "message", listener: (event: { data: unknown }) => void) =>
      process.on("message", (data) => listener({ data })),
  },
});
