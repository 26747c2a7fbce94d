import {
  Background,
  Handle,
  MarkerType,
  Panel,
  Position,
  ReactFlow,
  type Edge,
  type Node,
  type NodeProps,
} from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { clsx } from 'clsx';
import { memo, useMemo, type ReactNode } from 'react';
import { getFirstLine } from '#shared/util/text.ts';
import { getGraphShape, NODE, layOutNodes, type GraphShape, type NodePositions } from './graph-layout.ts';
import './graph.css';
import { GraphCamera } from './GraphCamera.tsx';
import { getDependencyIndexes, findDependents, toText } from './plan-edits.ts';
import { ProblemIcons, listProblems, type Problem } from './Problems.tsx';
import { OVERVIEW, type Editor } from './use-editor.ts';

type TaskNode = Node<{ name: string; title: string; role: string; problems: Problem[]; overlapsSelected: boolean }>;

function TaskBox({
  data: { name, title, role, problems, overlapsSelected },
  selected,
}: NodeProps<TaskNode>): ReactNode {
  const outline = selected ? 'border-accent ring-1 ring-accent' : overlapsSelected && 'border-dashed border-info';
  return (
    <div title={title} style={NODE} className={clsx('card cursor-pointer px-2.5 py-1.5 text-xs', outline)}>
      <Handle type="target" position={Position.Left} />
      <div className="flex items-center gap-1">
        <span className="truncate font-semibold">{name}</span>
        <ProblemIcons problems={problems} />
        <span className="min-w-0 flex-1 truncate pl-1 text-right text-muted">{role}</span>
      </div>
      <p className="line-clamp-2 wrap-anywhere text-muted">{title}</p>
      <Handle type="source" position={Position.Right} />
    </div>
  );
}

const NODE_TYPES = { task: TaskBox };

function createEdges({ edges }: GraphShape, { tasks, selected }: Editor): Edge[] {
  return edges.map(([from, to]): Edge => {
    const color = from === selected || to === selected ? 'var(--color-accent)' : 'var(--color-line-strong)';
    return {
      id: `${from} ${to}`,
      source: String(from),
      target: String(to),
      ariaLabel: `${toText(tasks[to]?.id)} depends on ${toText(tasks[from]?.id)}`,
      style: { stroke: color },
      markerEnd: { type: MarkerType.ArrowClosed, color },
    };
  });
}

/** Takes the shape as JSON, so that typing in a task neither lays the graph out again nor moves the camera. */
function useLayout(json: string): { shape: GraphShape; positions: NodePositions } {
  return useMemo(() => {
    const shape = JSON.parse(json) as GraphShape;
    return { shape, positions: layOutNodes(shape) };
  }, [json]);
}

/** For the pointer. The list and the form do all the same things by keyboard. */
export const DependencyGraph = memo(function DependencyGraph({ editor }: { editor: Editor }): ReactNode {
  const { tasks, selected, findings } = editor;
  const { shape, positions } = useLayout(JSON.stringify(getGraphShape(getDependencyIndexes(tasks), selected)));
  const overlapped = new Set(findings.tasks[selected]?.overlaps.map(({ other }) => other));
  const nodes = [...positions].map(([index, position]): TaskNode => ({
    id: String(index),
    type: 'task',
    position,
    ...NODE,
    // Nodes are made anew at each render, and one without this would be measured again.
    measured: NODE,
    zIndex: 1,
    selected: index === selected,
    data: {
      name: toText(tasks[index]?.id),
      title: getFirstLine(toText(tasks[index]?.scope)),
      role: findings.tasks[index]?.routing.role ?? '',
      problems: listProblems(editor, index),
      overlapsSelected: overlapped.has(toText(tasks[index]?.id)),
    },
  }));
  return (
    <ReactFlow
      aria-label="Dependency graph"
      className="plan-graph"
      nodes={nodes}
      edges={createEdges(shape, editor)}
      nodeTypes={NODE_TYPES}
      minZoom={0.1}
      nodesDraggable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      disableKeyboardA11y
      deleteKeyCode={null}
      panActivationKeyCode={null}
      onNodeClick={(_, { id }) => editor.select(Number(id))}
      onPaneClick={() => editor.select(OVERVIEW)}
      isValidConnection={({ source, target }) => !findDependents(tasks, Number(target)).has(Number(source))}
      onConnect={({ source, target }) => editor.addDependency(Number(target), Number(source))}
    >
      <Background gap={20} />
      <GraphCamera positions={positions} selected={selected} />
      {nodes.length < tasks.length && (
        <Panel position="top-left" className="card !m-2 px-2 py-1 text-xs text-muted">
          This plan is large, so only the selected task and its neighbours are drawn.
        </Panel>
      )}
    </ReactFlow>
  );
});
