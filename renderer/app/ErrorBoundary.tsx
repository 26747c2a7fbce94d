import { Component, type ReactNode } from 'react';
import { getErrorMessage } from '#shared/util/errors.ts';
import { ErrorState } from '../ui/states.tsx';

interface State {
  error: string | null;
}

export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: unknown): State {
    return { error: getErrorMessage(error) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === null) return this.props.children;
    return (
      <ErrorState
        title="This screen failed to render. Your plans are still running"
        error={error}
        onRetry={() => location.reload()}
      />
    );
  }
}
