import { type ReactNode, useEffect, useRef } from 'react';
import { allAnalyses, useTagging } from '../document/tagging.ts';
import { openListFile } from '../open/index.ts';
import { wordProblem } from '../problems/index.ts';
import {
  Button,
  download,
  FileButton,
  formatCount,
  Note,
  Row,
  Section,
  Table,
  TypeChip,
} from '../ui/index.ts';
import styles from './DictionaryPanel.module.css';
import { useMessages } from './messages.ts';
import { setDictionary, useDictionary } from './store.ts';

const [LISTED_ENTRIES, LISTED_PROBLEMS] = [200, 20];
/** Each change tags every document again, so it waits for a pause in the typing. */
const PAUSE_MS = 250;

async function addFiles(files: File[]): Promise<void> {
  for (const file of files) {
    await openListFile(file, (text) => {
      const { source } = useDictionary.getState();
      // The comment ends the reach of an earlier file's header.
      setDictionary(source.trim() ? `${source.trimEnd()}\n# ${file.name}\n${text}` : text);
    });
  }
}

function SourceBox(): ReactNode {
  const t = useMessages();
  const source = useDictionary((state) => state.source);
  const box = useRef<HTMLTextAreaElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => {
    if (box.current!.value !== source) box.current!.value = source;
  }, [source]);

  function commit(value: string, delay: number): void {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setDictionary(value), delay);
  }
  return (
    <textarea
      ref={box}
      className={styles.box}
      lang="zh"
      aria-label={t.box}
      placeholder={'花果山 LOC\n孙悟空 PER\n大圣 O'}
      spellCheck={false}
      onInput={({ currentTarget, nativeEvent }) =>
        nativeEvent.isComposing || commit(currentTarget.value, PAUSE_MS)
      }
      onCompositionStart={() => clearTimeout(timer.current)}
      onCompositionEnd={({ currentTarget }) => commit(currentTarget.value, PAUSE_MS)}
    />
  );
}

/** The entries that applied most, with their counts over all the open documents. */
function Usage(): ReactNode {
  const t = useMessages();
  const entries = useDictionary((state) => state.entries);
  useTagging((state) => state.version);
  const counts = new Uint32Array(entries.length);
  for (const { pieces } of allAnalyses()) {
    for (const { result } of pieces) for (const { entry } of result?.dictionaryHits ?? []) counts[entry]!++;
  }
  const order = [...entries.keys()].sort((a, b) => counts[b]! - counts[a]!).slice(0, LISTED_ENTRIES);
  return (
    <Section title={t.entries(entries.length)}>
      <Table>
        <thead>
          <tr>
            <th>{t.name}</th>
            <th>{t.type}</th>
            <th>{t.applied}</th>
          </tr>
        </thead>
        <tbody>
          {order.map((index) => {
            const { text, type } = entries[index]!;
            return (
              <tr key={index}>
                <td className={styles.name} lang="zh">
                  {text}
                </td>
                <td>{type === null ? <small>{t.forbidden}</small> : <TypeChip type={type} />}</td>
                <td>{formatCount(counts[index]!)}</td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      {entries.length > LISTED_ENTRIES && <small>{t.rest(entries.length - LISTED_ENTRIES)}</small>}
    </Section>
  );
}

export function DictionaryPanel(): ReactNode {
  const t = useMessages();
  const { source, entries, problems, notices } = useDictionary();
  return (
    <>
      <Section>
        <small>{t.about}</small>
        <SourceBox />
        <Row>
          <FileButton multiple onFiles={addFiles}>
            {t.load}
          </FileButton>
          <Button disabled={source === ''} onClick={() => download('dictionary.txt', source)}>
            {t.save}
          </Button>
        </Row>
        {problems.length > 0 && (
          <Note tone="warning">
            <b role="status">{t.unread(problems.length)}</b>
            {problems.slice(0, LISTED_PROBLEMS).map((problem) => (
              <p key={problem.place!.line}>{wordProblem(problem)}</p>
            ))}
          </Note>
        )}
        {notices.map((notice) => (
          <small key={notice.code}>{wordProblem(notice)}</small>
        ))}
      </Section>
      {entries.length > 0 && <Usage />}
    </>
  );
}
