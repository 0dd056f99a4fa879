export { readSession, stateAt } from "./read-session.ts";
export { type ListedSession, listSession, titleOf } from "./sessions/listing.ts";
export { readSettings } from "./settings/settings.ts";
