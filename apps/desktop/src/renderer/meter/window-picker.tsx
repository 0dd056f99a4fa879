import { formatRoundTokens } from "@brimful/core";
import type { WindowSource } from "@brimful/protocol";
import { type KeyboardEvent, useState } from "react";
import { ask, describeFailure } from "../connection/connection-store.ts";
import { parseWindow } from "./parse-window.ts";
import "./window-picker.css";

const USUAL_WINDOWS = [200_000, 400_000, 1_000_000];

const SOURCE_LABELS: Record<WindowSource, string> = {
  user: "Your window",
  agent: "Window stated by the agent",
  observed: "Window inferred from this session",
  assumed: "Window assumed",
};

interface Props {
  sessionId: string;
  size: number;
  source: WindowSource;
}

export function WindowPicker({ sessionId, size, source }: Props) {
  const [isChanging, setChanging] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const isSettled = size > 0 && (source === "agent" || source === "observed");
  const isChoosing = !isSettled || isChanging;

  function choose(tokens: number | null) {
    setProblem(null);
    setChanging(false);
    ask("_brimful/set_window", { sessionId, tokens }).catch((error: unknown) =>
      setProblem(`The window was not changed: ${describeFailure(error)}`),
    );
  }

  function submitCustom({ key, currentTarget: input }: KeyboardEvent<HTMLInputElement>) {
    if (key !== "Enter") return;
    const tokens = parseWindow(input.value);
    if (tokens === null) return setProblem("Enter 1,000 tokens or more, such as 272K.");
    input.value = "";
    choose(tokens);
  }

  const label = size === 0 ? "Set the window" : isSettled && isChanging ? "Window" : SOURCE_LABELS[source];
  return (
    <>
      <fieldset
        className="window-picker"
        aria-label="Window"
        data-uncertain={size === 0 || source === "assumed"}
      >
        <span className="window-source truncate">{label}</span>
        {isSettled && (
          <button type="button" aria-expanded={isChanging} onClick={() => setChanging(!isChanging)}>
            {isChanging ? "Keep" : "Change"}
          </button>
        )}
        {source === "user" && (
          <button type="button" onClick={() => choose(null)}>
            Automatic
          </button>
        )}
        {isChoosing && (
          <>
            {USUAL_WINDOWS.map((tokens) => (
              <button
                key={tokens}
                type="button"
                aria-pressed={tokens === size}
                onClick={() => choose(tokens)}
              >
                {formatRoundTokens(tokens)}
              </button>
            ))}
            <input
              aria-label="Other window size"
              placeholder="Other"
              enterKeyHint="done"
              onKeyDown={submitCustom}
              onChange={() => setProblem(null)}
            />
          </>
        )}
      </fieldset>
      {problem && (
        <p className="window-problem" role="alert">
          {problem}
        </p>
      )}
    </>
  );
}
