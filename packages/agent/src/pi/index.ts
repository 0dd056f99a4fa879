export * from "./host.ts";
export * from "./host-state.ts";
export * from "./snapshot.ts";
