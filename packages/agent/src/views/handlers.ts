import type { ViewResults } from "@brimful/core/answers";
import type { CountService, PageSettings, ViewMethod, ViewParams } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { uploadNotice } from "../counting/index.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { readSettings } from "../settings/settings.ts";
import { answerFindings } from "./findings.ts";
import { answerReceipt, answerReportAt, answerRequest, answerTexts, answerTimeline } from "./history.ts";
import { answerContext, answerLocate, answerPwd } from "./session-answers.ts";

export type ViewHandlers = {
  [Method in ViewMethod]: (params: ViewParams<Method>) => ViewResults[Method] | Promise<ViewResults[Method]>;
};

function pageSettings(env: Environment): PageSettings {
  const { settings, problem } = readSettings(env);
  const { countWith, notifiesNearCompaction } = settings;
  const noticeOf = (service: CountService) =>
    `${uploadNotice(service, env)} This holds for each session while you have it open, and in Pi.`;
  const uploadNotices = { step: noticeOf("step"), anthropic: noticeOf("anthropic") };
  return { countWith, notifiesNearCompaction, uploadNotices, problem };
}

export function viewHandlers(sessions: Sessions, env: Environment): ViewHandlers {
  const publisherOf = (sessionId: string) => sessions.get(sessionId).publisher;
  return {
    "_brimful/context": ({ sessionId, command }) => answerContext(publisherOf(sessionId), command, env),
    "_brimful/pwd": ({ sessionId }) => answerPwd(sessions.get(sessionId), env),
    "_brimful/locate": ({ sessionId, item }) => answerLocate(publisherOf(sessionId), item),
    "_brimful/findings": ({ sessionId }) => answerFindings(publisherOf(sessionId), env),
    "_brimful/timeline": ({ sessionId }) => answerTimeline(publisherOf(sessionId), env),
    "_brimful/request": ({ sessionId, request }) => answerRequest(publisherOf(sessionId), request, env),
    "_brimful/report_at": ({ sessionId, request }) => answerReportAt(publisherOf(sessionId), request, env),
    "_brimful/receipt": ({ sessionId, number }) => answerReceipt(publisherOf(sessionId), number, env),
    "_brimful/texts": ({ sessionId, items }) => answerTexts(publisherOf(sessionId), items),
    "_brimful/settings": () => pageSettings(env),
    "_brimful/change_settings": async (change) => {
      await sessions.changeSettings((settings) => Object.assign(settings, change));
      return pageSettings(env);
    },
  };
}
