import { count } from '../../src/core/format';
import type { GpuCalls } from '../../src/benchmark/gpu-calls';

export interface GpuRow {
  work: string;
  /** Seconds. Absent where the time allowed ran out. */
  cpu?: number;
  webgpu?: number;
  calls?: GpuCalls;
}

export interface GpuReport {
  adapter: string;
  software: boolean;
  processor: string;
  parityTests: number;
  rows: GpuRow[];
}

/** A software adapter's times say nothing of a GPU's, so they are left out. */
export function gpuRows({ rows, software }: GpuReport): string[][] {
  const seconds = (value?: number): string => value?.toFixed(2) ?? 'out of time';
  return [
    ['Work', ...(software ? [] : ['CPU, s', 'GPU, s', 'GPU against CPU']), 'Dispatches', 'Read-backs'],
    ...rows.map(({ work, cpu, webgpu, calls }) => [
      work,
      ...(software ? [] : [seconds(cpu), seconds(webgpu), cpu && webgpu ? `${(cpu / webgpu).toFixed(1)}×` : '']),
      ...(calls ? [calls.dispatches, calls.readBacks].map(count) : ['', '']),
    ]),
  ];
}

const PLACE = /(<!-- gpu -->\n)[^]*?(<!-- end of gpu -->)/;

/** The page with the report in its place. */
export function withReport(page: string, report: GpuReport): string {
  if (report.software) throw new Error('Speeds from a software adapter are not written.');
  if (!PLACE.test(page)) throw new Error('The page has no place for the table.');
  const [header, ...rows] = gpuRows(report);
  const widths = header.map((_, i) => Math.max(...[header, ...rows].map((row) => row[i].length)));
  const lines = [header, widths.map((width) => '-'.repeat(width)), ...rows].map(
    (row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`,
  );
  const about = `Measured on ${report.adapter}, against ${report.processor}. All ${report.parityTests} GPU tests passed there.`;
  return page.replace(PLACE, (_, start: string, end: string) => `${start}\n${about}\n\n${lines.join('\n')}\n\n${end}`);
}
