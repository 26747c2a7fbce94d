// What `import … from 'jefe'` gives.
export { planSchema, planTaskSchema, type Binding, type OrchestrationPlan, type PlanTask } from './plan.ts';
export { resultSchema, type SubAgentResult } from './result.ts';
export { settingsFileSchema, type AgentConfig, type SettingsFile } from './settings.ts';
export { validatePlan, validateResult } from './validate.ts';
export type { Checked, Violation } from './violations.ts';
