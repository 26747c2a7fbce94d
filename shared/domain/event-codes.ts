export const TOPICS = ['plan', 'routing', 'wait', 'attempt', 'gate', 'decision', 'merge'] as const;
export type Topic = (typeof TOPICS)[number];

interface CodesByTopic {
  plan: 'launched' | 'notice' | 'finished' | 'reopened' | 'drafting' | 'journal_repaired';
  routing: 'role_chosen' | 'profile_chosen' | 'duplicate_found';
  wait: 'waiting' | 'blocked' | 'released' | 'rate_limited' | 'rate_limit_ended';
  attempt:
    | 'preparing'
    | 'started'
    | 'session_started'
    | 'request_opened'
    | 'request_closed'
    | 'reminded'
    | 'ended'
    | 'interrupted'
    | 'stalled'
    | 'login_required'
    | 'unanswered'
    | 'advised'
    | 'consulted'
    | 'workspace_deleted'
    | 'workspace_pinned'
    | 'workspace_updated'
    | 'workspace_released'
    | 'workspace_save_failed'
    | 'workspace_upgrade_failed'
    | 'orphans_terminated';
  gate:
    | 'evaluated'
    | 'pass_cached'
    | 'verified'
    | 'report_accepted'
    | 'failed'
    | 'rerun'
    | 'replayed'
    | 'baseline_tested'
    | 'plan_reviewed';
  decision:
    | 'trusted'
    | 'approved'
    | 'approval_retained'
    | 'approval_required'
    | 'approval_withdrawn'
    | 'rejected'
    | 'cancelled'
    | 'restored'
    | 'revised'
    | 'retried'
    | 'viewed'
    | 'answered'
    | 'message_sent'
    | 'duplicate_resolved'
    | 'scope_extended'
    | 'findings_waived'
    | 'gate_waived'
    | 'gate_overridden'
    | 'workspace_opened'
    | 'taken_over'
    | 'handed_back'
    | 'undone'
    | 'paused'
    | 'resumed'
    | 'policy_changed'
    | 'commands_renewed';
  merge:
    | 'testing'
    | 'tested'
    | 'tested_speculatively'
    | 'conflict'
    | 'gate_failed'
    | 'flaky'
    | 'started'
    | 'completed'
    | 'aborted'
    | 'merged'
    | 'merged_manually'
    | 'already_merged'
    | 'target_seen'
    | 'external_update'
    | 'published'
    | 'publish_failed';
}

/** Says why an event happened, as `TOPIC.NAME`. An event that was stored in format 1 has the name `unspecified`. */
export type EventCode = { [Name in Topic]: `${Name}.${CodesByTopic[Name] | 'unspecified'}` }[Topic];

/** What every event has: a code for programs, its topic, and a sentence for the trace. */
export interface EventDescription {
  code: EventCode;
  topic: Topic;
  message: string;
}

export function describeEvent(code: EventCode, message: string): EventDescription {
  return { code, topic: code.slice(0, code.indexOf('.')) as Topic, message };
}
