import { LayoutList } from "lucide-react";
import { useNavigation } from "../stores/navigation.ts";
import { showBoard } from "../stores/open-sessions.ts";
import { useBoard } from "./use-board.ts";
import "./board.css";

export function BoardLink() {
  const isCurrent = useNavigation((state) => state.screen === "board");
  const count = useBoard().entries.length;
  return (
    <button
      type="button"
      className="board-link"
      aria-current={isCurrent ? "page" : undefined}
      onClick={showBoard}
    >
      <LayoutList className="muted" size={16} />
      Board
      {count > 0 && <span className="figure muted small">{count} active</span>}
    </button>
  );
}
