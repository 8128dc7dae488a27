import { type ReactNode, useEffect } from 'react';
import { TOLERANCE } from '../../benchmark/measure.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { Button, formatCount, Note, Progress, Row, Section, Table } from '../ui/index.ts';
import { useMessages } from './messages.ts';
import { type Column, measure, stop, useBenchmark } from './store.ts';

const FIGURES = ['single', 'batch', 'model', 'difference'] as const;

function format(column: Column, figure: (typeof FIGURES)[number]): string | undefined {
  const value = column[figure];
  if (value === undefined) return;
  return figure === 'difference' ? value.toExponential(0) : formatCount(Number(value.toPrecision(3)));
}

/** Speed and parity of each backend on the user's own device. */
export function BenchmarkPanel(): ReactNode {
  const t = useMessages();
  const { columns, gpu, modelName = '', worker } = useBenchmark();
  useEffect(() => stop, []);

  const header = [t.unit, ...columns.map(({ name }) => t.backends[name])];
  const rows = FIGURES.map((figure) => ({
    label: figure === 'model' ? t.model(modelName) : t[figure],
    cells: columns.map((column) => format(column, figure)),
  }));
  const cells = rows.flatMap((row) => row.cells);

  async function copy(): Promise<void> {
    const table = [header, header.map(() => '---'), ...rows.map(({ label, cells }) => [label, ...cells])];
    const devices = columns.map(({ name, device = '' }) => `${t.backends[name]}: ${device}`);
    const lines = [...table.map((row) => `| ${row.join(' | ')} |`), '', ...devices, navigator.userAgent];
    await navigator.clipboard.writeText(lines.join('\n'));
    notify(t.copied);
  }

  return (
    <>
      <Section>
        <p>{t.intro}</p>
        <Row>
          <Button
            variant={worker ? 'plain' : 'primary'}
            onClick={worker ? stop : () => measure().catch(reportError)}
          >
            {worker ? t.stop : t.start}
          </Button>
          {!worker && columns.length > 0 && (
            <Button onClick={() => copy().catch(reportError)}>{t.copy}</Button>
          )}
        </Row>
        {worker && (
          <Progress label={t.running} value={cells.filter(Boolean).length / cells.length || undefined} />
        )}
      </Section>
      {columns.length > 0 && (
        <Section>
          <Table>
            <thead>
              <tr>
                {header.map((title) => (
                  <th key={title} scope="col">
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ label, cells }) => (
                <tr key={label}>
                  <th scope="row">{label}</th>
                  {cells.map((cell, index) => (
                    <td key={index}>{cell ?? '–'}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </Table>
          {columns.map((column) => (
            <Verdict key={column.name} {...column} />
          ))}
          {gpu !== 'hardware' && <Note>{gpu === 'software-adapter' ? t.software : t.noGpu}</Note>}
          <small>{t.method}</small>
        </Section>
      )}
    </>
  );
}

function Verdict({ name, device = '', difference, error }: Column): ReactNode {
  const t = useMessages();
  const backend = t.backends[name];
  if (error) return <Note tone="error">{`${backend}: ${error}`}</Note>;
  if (difference === undefined) return null;
  if (difference <= TOLERANCE) return <p>{t.agrees(backend, device)}</p>;
  return <Note tone="error">{t.disagrees(backend, device)}</Note>;
}
