import type { ReactNode } from 'react';

export default function BenchmarkPage(): ReactNode {
  return <main />;
}
