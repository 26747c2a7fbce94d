// Speaks Claude Code's stream format at a steady rate, in one write every 10 ms, and records when it printed each event.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [directory, perSecond, seconds] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
const task = process.env.JEFE_TASK_ID;
const line = (message) => `${JSON.stringify(message)}\n`;
// Blocking calls cost far less than timers, and every agent shares the cores with what is measured.
const never = new Int32Array(new SharedArrayBuffer(4));
const sleep = (ms) => Atomics.wait(never, 0, 0, ms);
const print = (text) => writeFileSync(1, text);
const FILLER = 'const total = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);\n'.repeat(3);

/** In turn: a sentence, a tool call and its result. */
function event(number) {
  const label = `${task} event ${number}`;
  const block = [
    { type: 'text', text: `${label}: the totals are rounded in two places, so I will read both.` },
    { type: 'tool_use', id: `call-${number}`, name: 'Bash', input: { command: `echo ${label}` } },
    { type: 'tool_result', tool_use_id: `call-${number - 1}`, content: FILLER },
  ][number % 3];
  return line({ type: block.type === 'tool_result' ? 'user' : 'assistant', message: { content: [block] } });
}

const total = perSecond * seconds;
const events = Array.from({ length: total }, (_, number) => event(number));
print(line({ type: 'assistant', message: { content: [{ type: 'text', text: `${task} is ready` }] } }));
while (!existsSync(join(directory, 'go'))) sleep(100);

const printedAt = [];
for (const start = Date.now(); printedAt.length < total; sleep(10)) {
  const now = Date.now();
  let text = '';
  while (printedAt.length < Math.min(total, ((now - start) * perSecond) / 1000))
    text += events[printedAt.push(now) - 1];
  print(text);
}
writeFileSync(join(directory, `${task}.json`), JSON.stringify(printedAt));
print(event(total - (total % 3) + 3));
// Ending now would start the gates while others are still being measured.
sleep(120_000);
