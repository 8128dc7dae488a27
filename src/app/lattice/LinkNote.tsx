import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Button, Icon } from '../ui/index.ts';
import styles from './Explorer.module.css';
import { useWording } from './messages.ts';

/** Copies a link and shows it selected, since a browser may refuse the clipboard. */
export function LinkNote({ link, onClose }: { link: string; onClose(): void }): ReactNode {
  const words = useWording().link;
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    field.current!.select();
    navigator.clipboard?.writeText(link).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  }, [link]);
  return (
    <div className={styles.link}>
      <input ref={field} readOnly value={link} aria-label={words.label} />
      <small role="status">
        {copied && words.copied} {words.privacy}
      </small>
      <Button variant="quiet" aria-label={words.close} onClick={onClose}>
        <Icon name="close" />
      </Button>
    </div>
  );
}
