import { Component, Suspense, type ReactNode } from 'react';
import { messageOf } from '../../core/refusal';
import { Notice } from './Notice';

/** Keeps one part that is still loading, or cannot be drawn, from taking the page with it. */
export class Boundary extends Component<
  { what: string; loading?: ReactNode; children: ReactNode },
  { problem?: string }
> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    if (!this.state.problem) return <Suspense fallback={this.props.loading}>{this.props.children}</Suspense>;
    return (
      <Notice kind="error">
        {this.props.what} could not be shown ({this.state.problem}). Nothing has been lost; reloading the page may help.
      </Notice>
    );
  }
}
