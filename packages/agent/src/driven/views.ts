import { runPwd } from "../folders/index.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { ViewHandlers } from "../views/handlers.ts";

/** The views whose answer differs for a driven session: it has streamed rows, and may have no figures yet. */
export function withDrivenViews(views: ViewHandlers, sessions: Sessions): ViewHandlers {
  return {
    ...views,
    "_brimful/pwd": (params) => {
      const session = sessions.driven(params.sessionId);
      return session ? { text: runPwd(session.folder, session.file).text } : views["_brimful/pwd"](params);
    },
    "_brimful/locate": (params) => {
      const session = sessions.driven(params.sessionId);
      return session ? { index: session.conversation.locate(params.item) } : views["_brimful/locate"](params);
    },
  };
}
