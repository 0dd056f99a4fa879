export type ToolCall =
  | { name: string; input: Record<string, unknown>; namespace?: string }
  /** A Responses `custom_tool_call`, whose input is free text. */
  | { name: string; code: string };

/** One step of a script: what the model answers to one request. */
export interface Reply {
  thinking?: string;
  text?: string;
  /** Several calls in one reply are parallel calls. */
  toolCalls?: ToolCall[];
  /** Streams the content, then never finishes, so that the turn can be cancelled. */
  hang?: boolean;
  /** Refuses the request with status 400 and this message, in the API's own form. */
  error?: string;
  /** Reported in place of the true count, to trigger automatic compaction cheaply. */
  inputTokens?: number;
  /** Added to the response's headers. */
  headers?: Record<string, string>;
}

export interface Usage {
  /** The whole prompt, cached or not. */
  inputTokens: number;
  /** Includes the thinking. */
  outputTokens: number;
  thinkingTokens: number;
}

export type StreamEvent = { type: string } & Record<string, unknown>;

/** A reply in one API's events. A hanging reply leaves `closing` unsent. */
export interface Stream {
  content: StreamEvent[];
  closing: StreamEvent[];
}
