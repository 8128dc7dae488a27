import { type ReactNode, useEffect, useState } from 'react';
import { reportError } from '../ui/alerts.ts';
import { takeFiles } from '../ui/files.ts';
import { useMessages } from './messages.ts';
import styles from './overlays.module.css';

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    // As a picked folder's files have it.
    return [Object.defineProperty(file, 'webkitRelativePath', { value: entry.fullPath.slice(1) })];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0)
      return files.sort((a, b) => a.name.localeCompare(b.name, 'zh', { numeric: true }));
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}

/** The files of a drop, with those inside its folders. */
async function filesOf({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

/** Makes the whole window take files. */
export function DropTarget(): ReactNode {
  const t = useMessages();
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
      handle: (event: DragEvent) => void,
      capture = false,
    ): void =>
      addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && handle(event), {
        signal: listening.signal,
        capture,
      });
    on('dragenter', () => setDepth((depth) => depth + 1));
    on('dragleave', () => setDepth((depth) => Math.max(0, depth - 1)));
    on('dragover', (event) => event.preventDefault());
    on('drop', () => setDepth(0), true);
    on('drop', (event) => {
      event.preventDefault();
      filesOf(event.dataTransfer!).then(takeFiles, reportError);
    });
    return () => listening.abort();
  }, []);
  if (depth === 0) return null;
  return (
    <div className={styles.veil}>
      <p>{t.drop}</p>
      <small>{t.dropNote}</small>
    </div>
  );
}
