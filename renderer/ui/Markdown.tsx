import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { PlainText } from './PlainText.tsx';
import './markdown.css';

/** Parsing is not linear in the worst case, so a longer text is shown as it was written. */
const MAX_MARKDOWN_LENGTH = 60_000;
const PLUGINS = [remarkGfm];

function WebLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener" className="link">
      {children}
    </a>
  );
}

/** Without a plugin for it, react-markdown shows HTML as text. An image becomes a link, since loading it would send a request to its host. */
const COMPONENTS: Components = {
  a: WebLink,
  img: ({ src, alt }) => <WebLink href={src}>[image{alt && `: ${alt}`}]</WebLink>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  h1: 'h3',
  h2: 'h3',
};

/** Text from an agent. It loads nothing and runs nothing. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (text.length > MAX_MARKDOWN_LENGTH) return <PlainText label="Text" text={text} className="max-h-[70vh]" />;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
