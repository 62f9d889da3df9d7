import { Download, Info, Table2 } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton';
import { saveFile } from '../controls/SaveFile';
import { useActivity } from '../controls/useActivity';
import { Legend, type LegendItem, type Mark } from './Legend';

interface Props {
  title: string;
  help: string;
  legend?: LegendItem[];
  /** The page names them on its time axis, which a saved picture lacks. */
  marks?: Mark[];
  /** The figures behind the picture; the first row is the header. */
  table(): string[][];
  className?: string;
  /** Holds one SVG element, which is what is saved as a picture. */
  children: ReactNode;
}

/** Unless `whole`, a long one scrolls. */
export function DataTable({
  label,
  rows: [header, ...rows],
  whole,
}: {
  label: string;
  rows: string[][];
  whole?: boolean;
}): ReactNode {
  return (
    <div className={`scroll data-table ${whole ? 'whole' : ''}`} tabIndex={0} role="group" aria-label={label}>
      <table>
        <thead>
          <tr>
            {header.map((cell, i) => (
              <th key={i}>{cell}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([first, ...rest], r) => (
            <tr key={r}>
              <th>{first}</th>
              {rest.map((cell, i) => (
                <td key={i}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Every chart stands in one: its title and help, what its lines mean, its figures as a table, and its picture to save. */
export function ChartFrame({
  title,
  help,
  legend = [],
  marks = [],
  table,
  className = '',
  children,
}: Props): ReactNode {
  const [open, setOpen] = useState<'help' | 'table' | 'save'>();
  const [saving, start] = useActivity();
  const body = useRef<HTMLDivElement>(null);
  const toggle = (what: typeof open) => () => setOpen(open === what ? undefined : what);
  const save = async (type: 'svg' | 'png'): Promise<void> => {
    const { chartPicture } = await import('./picture');
    const [x, ...columns] = table()[0];
    // A title that asks a question does not name what is measured.
    const y = title.endsWith('?') ? columns.join(', ') : title;
    const caption = { title, help, legend, marks, axes: { x, y } };
    saveFile(await chartPicture(body.current as HTMLElement, caption, type));
  };

  return (
    <figure className={`chart ${className}`} aria-label={title}>
      <figcaption>
        <span className="tools">
          {legend.some((item) => item.help) && (
            <IconButton label="What the lines mean" pressed={open === 'help'} onClick={toggle('help')}>
              <Info />
            </IconButton>
          )}
          <IconButton label="Show as a table" pressed={open === 'table'} onClick={toggle('table')}>
            <Table2 />
          </IconButton>
          <IconButton label="Save as a picture" pressed={open === 'save'} onClick={toggle('save')}>
            <Download />
          </IconButton>
        </span>
        <h3>{title}</h3>
        <p className="quiet">{help}</p>
        {open === 'help' && (
          <dl className="meanings">
            {legend.map(({ label, help: meaning }) => (
              <div key={label}>
                <dt>{label}</dt> <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        )}
        {open === 'save' && (
          <div className="row">
            {(['svg', 'png'] as const).map((type) => (
              <button key={type} type="button" onClick={() => start(() => save(type))}>
                Save as {type.toUpperCase()}
              </button>
            ))}
            {saving.error && <span role="alert">{saving.error}</span>}
          </div>
        )}
      </figcaption>
      <Legend items={legend} />
      <div ref={body}>{open === 'table' ? <DataTable label={`${title}, as a table`} rows={table()} /> : children}</div>
    </figure>
  );
}
