import type { StaticGate } from './gate-input.ts';
import { evaluateChangesGate } from './changes.ts';
import { evaluateContractGate } from './contract.ts';
import { evaluateScopeGate } from './scope.ts';
import { evaluateSecretsGate } from './secrets.ts';
import { evaluateTamperGate } from './tamper.ts';

/** Cheapest first. */
export const STATIC_GATES: StaticGate[] = [
  evaluateContractGate,
  evaluateChangesGate,
  evaluateScopeGate,
  evaluateSecretsGate,
  evaluateTamperGate,
];
