import { Panel, useReactFlow, useViewportStore } from '@xyflow/react';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { IconButton } from '#renderer/ui/Button.tsx';
import { NODE, type NodePositions } from './graph-layout.ts';

const MARGIN = 20;
/** Below this, a node's words cannot be read. */
const LEGIBLE_ZOOM = 0.8;

/** Along one axis: centres the graph if it fits, or else `focus`, without showing empty space past an end. */
function getAxisOffset(viewportLength: number, length: number, focus: number): number {
  if (length + 2 * MARGIN <= viewportLength) return (viewportLength - length) / 2;
  return Math.min(MARGIN, Math.max(viewportLength / 2 - focus, viewportLength - length - MARGIN));
}

/** Shows as much of the graph as can be read, and keeps the selected task in view. */
export function GraphCamera({ positions, selected }: { positions: NodePositions; selected: number }): ReactNode {
  const flow = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);

  const updateViewport = useEffectEvent((onlyIfHidden: boolean) => {
    const position = positions.get(selected);
    const now = flow.getViewport();
    const isVisible = (at: number, length: number, room: number): boolean => at >= 0 && at + length * now.zoom <= room;
    const isHidden =
      position &&
      !(
        isVisible(now.x + position.x * now.zoom, NODE.width, width) &&
        isVisible(now.y + position.y * now.zoom, NODE.height, height)
      );
    if (onlyIfHidden && !isHidden) return;

    const right = Math.max(0, ...[...positions.values()].map(({ x }) => x)) + NODE.width;
    const bottom = Math.max(0, ...[...positions.values()].map(({ y }) => y)) + NODE.height;
    const fitting = Math.min((width - 2 * MARGIN) / right, (height - 2 * MARGIN) / bottom, 1);
    const zoom = onlyIfHidden ? now.zoom : Math.max(fitting, LEGIBLE_ZOOM);
    void flow.setViewport({
      zoom,
      x: getAxisOffset(width, right * zoom, ((position?.x ?? 0) + NODE.width / 2) * zoom),
      y: getAxisOffset(height, bottom * zoom, ((position?.y ?? 0) + NODE.height / 2) * zoom),
    });
  });
  useEffect(() => updateViewport(false), [positions, width, height, flow.viewportInitialized]);
  useEffect(() => updateViewport(true), [selected]);

  return (
    <Panel position="bottom-left" className="card !m-2 flex">
      <IconButton label="Zoom in" icon={ZoomIn} onClick={() => flow.zoomIn()} />
      <IconButton label="Zoom out" icon={ZoomOut} onClick={() => flow.zoomOut()} />
      <IconButton label="Show the whole graph" icon={Maximize} onClick={() => flow.fitView({ maxZoom: 1 })} />
    </Panel>
  );
}
