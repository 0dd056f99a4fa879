// The parts of Pi's extension API that a report needs. Pi's own types fit these, and need not be installed.

export interface PiToolInfo {
  name: string;
  description: string;
  parameters: unknown;
  namespace?: { name: string };
  sourceInfo?: { source: string };
}

/** What an extension's factory is given. */
export interface PiReportApi {
  getAllTools(): PiToolInfo[];
  getActiveTools(): string[];
  getSettings?(): object;
  getMcpServers?(): { name: string }[];
}

export interface PiPromptOptions {
  cwd: string;
  customPrompt?: string;
  appendSystemPrompt?: string;
  selectedTools?: string[];
  promptGuidelines?: string[];
  contextFiles?: { path: string; content: string }[];
  skills?: { name: string; description: string; filePath: string }[];
}

/** What a handler is given. */
export interface PiReportContext {
  cwd: string;
  model: { provider: string; id: string; contextWindow: number } | undefined;
  sessionManager: {
    getSessionId(): string;
    getLeafId(): string | null;
    getBranch(): unknown[];
    buildSessionProjection?(): { messages: { role: string }[] };
  };
  getSystemPrompt?(): string;
  /** Only a command's context has this. */
  getSystemPromptOptions?(): PiPromptOptions;
  getContextUsage?(): { contextWindow: number } | undefined;
}
