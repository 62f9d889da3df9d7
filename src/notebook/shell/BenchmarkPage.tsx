import { Gauge } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import type { CallOptions } from '../../../workers/connection';
import type { BackendName } from '../../core/backends';
import {
  describeBenchmark,
  featureRows,
  NOT_MEASURED,
  throughputRows,
  type BenchmarkReport,
  type BenchmarkSize,
} from '../../core/benchmark';
import { messageOf } from '../../core/refusal';
import { CellFrame } from '../cells/CellFrame';
import { DataTable } from '../charts/ChartFrame';
import { BACKEND_LABELS } from '../controls/Provenance';
import { SaveFile } from '../controls/SaveFile';
import { ActivityBar } from '../controls/ActivityBar';
import { useActivity } from '../controls/useActivity';
import { extraLab } from '../stores/compute';
import { timeChart } from './chart-timing';

const BACKENDS: BackendName[] = ['cpu', 'webgpu'];

/** In a worker of its own, so that nothing is warm. A string says why there is no report. */
async function measure(
  name: BackendName,
  sizes: BenchmarkSize[],
  options: Required<CallOptions>,
): Promise<BenchmarkReport | string> {
  const { lab, started } = extraLab(name);
  try {
    return await (await started).call('benchmark', sizes, options);
  } catch (error) {
    options.signal.throwIfAborted();
    return messageOf(error);
  } finally {
    lab.die('The benchmark has ended.');
  }
}

function Report({ report }: { report?: BenchmarkReport | string }): ReactNode {
  if (typeof report !== 'object')
    return (
      <p className="quiet">
        Times are {NOT_MEASURED}. {report}
      </p>
    );
  return (
    <>
      <p className="quiet">{describeBenchmark(report)}</p>
      {report.race && <DataTable whole label="The policy’s step" rows={throughputRows(report.race)} />}
      {report.small && <DataTable whole label="Features" rows={featureRows(report)} />}
    </>
  );
}

export default function BenchmarkPage(): ReactNode {
  const [large, setLarge] = useState(false);
  const [reports, setReports] = useState<Partial<Record<BackendName, BenchmarkReport | string>>>({});
  const [activity, start] = useActivity();
  const stage = useRef<HTMLDivElement>(null);
  const run = async (options: Required<CallOptions>): Promise<void> => {
    const sizes: BenchmarkSize[] = large ? ['small', 'large'] : ['small'];
    setReports({});
    for (const name of BACKENDS) {
      const report = await measure(name, sizes, options);
      if (typeof report === 'object')
        for (const size of sizes) report[size]?.push(await timeChart(stage.current as HTMLElement, size));
      setReports((earlier) => ({ ...earlier, [name]: report }));
    }
  };
  const file = (): File =>
    new File(
      [JSON.stringify({ browser: navigator.userAgent, cores: navigator.hardwareConcurrency, ...reports }, null, 1)],
      'benchmark.json',
    );

  return (
    <main>
      <title>Benchmark · Rubric Lab</title>
      <div className="opening">
        <h1>How fast is this device?</h1>
        <p>
          Times the policy’s training step and every feature on generated data, on the CPU and then on WebGPU. It takes
          a minute or two. Nothing is downloaded or sent.
        </p>
      </div>
      <div className="cell stack">
        <div className="row wide">
          <button type="button" className="primary" disabled={activity.cancel !== undefined} onClick={() => start(run)}>
            <Gauge />
            Run the benchmark
          </button>
          <label className="field compact grow">
            <input type="checkbox" role="switch" checked={large} onChange={(event) => setLarge(event.target.checked)} />
            Also 128,000 answers, ten times the usual size (minutes, and a few GB of memory)
          </label>
          {reports.webgpu && <SaveFile label="Save the figures" file={file} />}
        </div>
        <ActivityBar activity={activity} describe={({ label }) => `Timing ${label ?? ''}`} />
        <div ref={stage} className="stack timing" />
      </div>
      {BACKENDS.map((name) => (
        <CellFrame key={name} kind="Back end" title={BACKEND_LABELS[name]}>
          <Report report={reports[name]} />
        </CellFrame>
      ))}
    </main>
  );
}
