import { CATEGORIES, formatTokens } from "@brimful/core";
import type { Receipt } from "@brimful/core/compactions";
import { BREAKDOWN_KEYS } from "@brimful/protocol";
import { segmentBackground } from "../meter/segments.ts";

const COLUMNS = {
  before: "Before",
  dropped: "Dropped",
  kept: "Kept",
  reattached: "Re-attached",
  after: "After",
};
const KEYS = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

export function ReceiptSizes({ receipt }: { receipt: Receipt }) {
  const most = Math.max(receipt.before.tokens, receipt.after.tokens, 1);
  return (
    <div className="card">
      <div className="card-title">
        <h3>By category</h3>
      </div>
      {(["before", "after"] as const).map((side) => {
        const { tokens, breakdown } = receipt[side];
        return (
          <div key={side} className="receipt-bar" aria-hidden>
            <span className="muted small">{COLUMNS[side]}</span>
            <div className="bar" style={{ width: `${(tokens / most) * 100}%` }}>
              {BREAKDOWN_KEYS.filter((key) => breakdown[key] > 0).map((key) => (
                <div key={key} style={{ flexGrow: breakdown[key], background: segmentBackground(key) }} />
              ))}
            </div>
          </div>
        );
      })}
      <table className="receipt-table">
        <thead className="muted small">
          <tr>
            <th scope="col">Category</th>
            {KEYS.map((key) => (
              <th key={key} scope="col">
                {COLUMNS[key]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {receipt.rows.map((row) => (
            <tr key={row.category}>
              <th scope="row">
                <span
                  className="legend-swatch"
                  style={{ background: segmentBackground(CATEGORIES[row.category].key) }}
                />
                {row.label}
              </th>
              {KEYS.map((key) => (
                <td key={key} className={row[key] === 0 ? "figure muted" : "figure"}>
                  {formatTokens(row[key])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
