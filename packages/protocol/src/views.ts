import * as z from "zod/mini";
import { COUNT_SERVICES, type CountService } from "./report.ts";

export const FOOTER_METHOD = "_brimful/footer";

const sessionId = z.string();
const ordinal = z.int().check(z.gte(1));

/** The requests behind the page's views. Their results are core's own data, so core declares them. */
export const viewRequestSchemas = {
  /** `command` is what follows `/context`. */
  "_brimful/context": z.object({ sessionId, command: z.string() }),
  "_brimful/pwd": z.object({ sessionId }),
  "_brimful/locate": z.object({ sessionId, item: z.int() }),
  "_brimful/findings": z.object({ sessionId }),
  "_brimful/timeline": z.object({ sessionId }),
  "_brimful/request": z.object({ sessionId, request: ordinal }),
  "_brimful/report_at": z.object({ sessionId, request: ordinal }),
  "_brimful/receipt": z.object({ sessionId, number: ordinal }),
  "_brimful/texts": z.object({ sessionId, items: z.array(z.int()) }),
  "_brimful/settings": z.object({}),
  "_brimful/change_settings": z.object({
    countWith: z.optional(z.enum(["off", ...COUNT_SERVICES])),
    notifiesNearCompaction: z.optional(z.boolean()),
  }),
};

export type ViewMethod = keyof typeof viewRequestSchemas;
export type ViewParams<Method extends ViewMethod> = z.infer<(typeof viewRequestSchemas)[Method]>;

/** As much of the settings file as the page may see and change. */
export interface PageSettings {
  countWith: CountService | "off";
  notifiesNearCompaction: boolean;
  /** For each service, the sentence that names the host that counting would upload to. */
  uploadNotices: Record<CountService, string>;
  /** Why the file is ignored, if it is. */
  problem: string | null;
}

/** The `_meta` of a `session/load` that only feeds a popover on the board. Such a session is not counted. */
export const GLANCE_META = { brimful: { isGlance: true } } as const;

export const glanceMetaSchema = z.object({ brimful: z.object({ isGlance: z.literal(true) }) });
