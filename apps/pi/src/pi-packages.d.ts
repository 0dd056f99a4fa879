// Pi supplies these to an extension when it loads it. They are not installed here.

declare module "@earendil-works/pi-coding-agent" {
  export const SessionManager: import("./host.ts").SessionFiles;
}

declare module "@earendil-works/pi-tui" {
  export const matchesKey: import("./host.ts").TuiLibrary["matchesKey"];
  export const truncateToWidth: import("./host.ts").TuiLibrary["truncateToWidth"];
}
