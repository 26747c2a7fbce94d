/** Longer than any one-line secret. */
const MAX_WORD_LENGTH = 4096;
const WORD_PART = /[^\s"',;<>()[\]{}]/;
/** The second code unit of a surrogate pair. */
const LOW_SURROGATE = /[\udc00-\udfff]/;

/** Steps from `index` to the nearest edge of a word, or gives up after the longest one. */
function findWordBoundary(text: string, index: number, step: 1 | -1): number {
  let boundary = index;
  while (
    Math.abs(boundary - index) < MAX_WORD_LENGTH &&
    WORD_PART.test(text[step === 1 ? boundary : boundary - 1] ?? '')
  )
    boundary += step;
  return LOW_SURROGATE.test(text[boundary] ?? '') ? boundary + step : boundary;
}

/** Returns the last word boundary up to `index`. A secret that is split would not be detected or masked. */
export function findSafeSplitIndex(text: string, index: number): number {
  return findWordBoundary(text, index, -1);
}

/** The beginning and the end of a text that is too long. */
export function truncateMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const headEnd = findSafeSplitIndex(text, maxLength / 2);
  const tailStart = findWordBoundary(text, text.length - maxLength / 2, 1);
  const omittedCount = (tailStart - headEnd).toLocaleString('en-US');
  return `${text.slice(0, headEnd)}\n[Jefe left out ${omittedCount} characters here.]\n${text.slice(tailStart)}`;
}
