// Task titles that behave like a real tracker's: a few common words and many rare ones, identifiers, ticket
// prefixes, runs of templated upgrades, and now and then a reworded duplicate.

const splitWords = (text: string) => text.split(/\s+/);

const VERBS = splitWords(`Fix Add Support Remove Improve Update Use Allow Make Handle Avoid Implement Refactor Document
  Replace Move Enable Reduce Validate Log Test Deprecate Expose Skip Simplify Cache Retry Audit Migrate Split`);
const LINKS = splitWords('in for to of with when on from and after during without by if');
const SYMPTOMS = [
  'fails',
  'is broken',
  'throws an exception',
  'times out',
  'does not work',
  'hangs',
  'leaks',
  'is slow',
];
const NOUNS =
  splitWords(`test file client build error stream path config request token cache server user directory metrics
  connection thread upload version dependency option log timeout buffer permission queue schema index account page
  session header query worker socket report plugin image release script encoding checksum credential proxy listing
  memory lock shutdown startup retry policy block region bucket endpoint parser format column table filter export
  import search login password invoice payment order email template locale theme layout button dialog menu window
  shortcut editor preview history backup snapshot replica cluster node volume quota schedule trigger webhook event
  counter gauge trace warning message default limit range offset length prefix suffix pattern archive compression
  signature certificate handshake redirect cookie domain address port protocol driver adapter factory registry
  manifest bundle module package compiler runtime profile benchmark coverage fixture assertion example tutorial`);
const ADJECTIVES =
  splitWords(`missing invalid empty large unused wrong slow duplicate stale flaky optional custom remote
  nested concurrent incremental temporary hidden legacy partial encrypted shared negative unicode recursive native`);
const SYLLABLES = splitWords('ka fo ri zen dux lo mi gra vy tor qui ba nex hel jo pra wick su cam dy ot ver ix plu');

/** The same `seed` gives the same titles, and a longer list starts with the shorter one. */
export function generateBacklogTitles(count: number, seed = 1): string[] {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const randomInteger = (limit: number) => Math.floor(random() * limit);
  const pickWeighted = <Item>(list: readonly Item[]) => list[Math.floor(list.length * random() ** 2)]!;
  const capital = (word: string) => word[0]!.toUpperCase() + word.slice(1);
  const repeatRandomly = (min: number, max: number, make: () => string) =>
    Array.from({ length: min + randomInteger(max - min + 1) }, make);

  const coined = Array.from({ length: 4_000 }, () =>
    repeatRandomly(2, 3, () => SYLLABLES[randomInteger(SYLLABLES.length)]!).join(''),
  );
  const noun = () => (random() < 0.3 ? pickWeighted(coined) : pickWeighted(NOUNS));
  const identifier = () =>
    repeatRandomly(2, 4, () => capital(noun())).join('') + (random() < 0.3 ? `.get${capital(noun())}()` : '');
  const createNounPhrase = () =>
    random() < 0.22
      ? identifier()
      : [random() < 0.25 ? pickWeighted(ADJECTIVES) : [], repeatRandomly(1, 2, noun)].flat().join(' ');
  const rest = () =>
    repeatRandomly(
      random() < 0.15 ? 0 : 1,
      random() < 0.25 ? 4 : 2,
      () => ` ${pickWeighted(LINKS)} ${createNounPhrase()}`,
    ).join('');
  const prefix = () => (random() < 0.2 ? `${pickWeighted(coined.slice(0, 12)).toUpperCase()}: ` : '');

  const titles: string[] = [];
  const reworded = () => {
    const earlier = titles[Math.max(titles.length - 1 - randomInteger(200), 0)]!.split(' ');
    return earlier.toSpliced(randomInteger(earlier.length), 1, pickWeighted(LINKS), noun()).join(' ');
  };
  while (titles.length < count) {
    const kind = random();
    if (kind < 0.03 && titles.length > 0) titles.push(reworded());
    else if (kind < 0.1)
      titles.push(
        `Upgrade ${pickWeighted(coined)} to ${randomInteger(9)}.${randomInteger(30)}.${randomInteger(9)}${random() < 0.5 ? rest() : ''}`,
      );
    else if (kind < 0.4) titles.push(`${prefix()}${capital(createNounPhrase())} ${pickWeighted(SYMPTOMS)}${rest()}`);
    else titles.push(`${prefix()}${pickWeighted(VERBS)} ${createNounPhrase()}${rest()}`);
  }
  return titles;
}
