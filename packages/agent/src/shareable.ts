import { shareable as shareableFrom } from "@brimful/core";
import { homeOf } from "@brimful/transcripts";

/** The part of a report that is known to be safe to share. `home` is this user's unless it is given. */
export function shareable<Data extends object>(data: Data, home: string = homeOf(process.env)): Data {
  return shareableFrom(data, home);
}
