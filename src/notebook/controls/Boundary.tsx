import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/refusal';
import { Notice } from './Notice';

/** Keeps one part that cannot be drawn from taking the page with it. */
export class Boundary extends Component<{ what: string; children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    if (!this.state.problem) return this.props.children;
    return (
      <Notice kind="error">
        {this.props.what} could not be shown ({this.state.problem}). Nothing has been lost; reloading the page may help.
      </Notice>
    );
  }
}
