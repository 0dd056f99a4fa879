import { CATEGORIES, formatTokens } from "@brimful/core";
import { RECEIPT_COLUMNS, RECEIPT_FIELDS, type Receipt } from "@brimful/core/compactions";
import { BREAKDOWN_KEYS } from "@brimful/protocol";
import { segmentBackground } from "../meter/segments.ts";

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
            <span className="muted small">{RECEIPT_COLUMNS[side]}</span>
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
            {RECEIPT_FIELDS.map((key) => (
              <th key={key} scope="col">
                {RECEIPT_COLUMNS[key]}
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
              {RECEIPT_FIELDS.map((key) => (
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
