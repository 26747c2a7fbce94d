import { afterAll } from 'vitest';
import { removeSandbox } from './environment.ts';

afterAll(removeSandbox);
