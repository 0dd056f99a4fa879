import { Component, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import "./markdown.css";

const PLUGINS = [remarkGfm];

function webAddressOnly(address: string): string | null {
  return /^https?:\/\//i.test(address) ? address : null;
}

// An answer's headings are no part of the page's outline.
const Heading = ({ children }: { children?: ReactNode }) => <p className="markdown-heading">{children}</p>;

const COMPONENTS: Components = {
  a: ({ href, children }) =>
    href ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ alt }) => <span className="muted">[image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  th: ({ children, style }) => (children ? <th style={style}>{children}</th> : <td />),
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

/** A class, as only a class can catch an error: text nested thousands deep overflows the parser's stack. */
export class Markdown extends Component<{ text: string }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  // Entries are fetched again on every change to the session, and parsing is the costly part of a row.
  override shouldComponentUpdate(props: { text: string }, state: { hasFailed: boolean }) {
    return props.text !== this.props.text || state.hasFailed !== this.state.hasFailed;
  }

  override render() {
    if (this.state.hasFailed) return <p className="message-typed">{this.props.text}</p>;
    return (
      <div className="markdown">
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={webAddressOnly}>
          {this.props.text}
        </ReactMarkdown>
      </div>
    );
  }
}
